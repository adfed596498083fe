// Macros, conditions and #include are left to the system's C preprocessor.
#include "dpp.h"

#include "words.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXPANDED_LIMIT = 16 << 20 };

typedef struct {
    word_list cpp;
    char *others;
    bool checks_ranges;
} sorted_options;

// Cuts the next word out of *rest. Double quotes keep spaces inside it, as they do for drivers.
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t\r\n"), *end = word, *next = word;
    for (bool quoted = false; *next && (quoted || !strchr(" \t\r\n", *next)); next++) {
        if (*next == '"')
            quoted = !quoted;
        else
            *end++ = *next;
    }
    *rest = next + (*next != '\0');
    *end = '\0';
    return next > word ? word : NULL;
}

// The lists point into the two texts.
static sorted_options sort_options(char *options, char *extensions)
{
    sorted_options sorted = {.others = oclab_allocate(strlen(options) + 2, 1)};
    append(&sorted.cpp, "cpp", "-xc", "-std=gnu99", "-undef", "-nostdinc", "-w", "-fmax-errors=10",
           "-fno-diagnostics-show-caret", "-D__OPENCL_VERSION__=120", "-D__OPENCL_C_VERSION__=120",
           "-DCL_VERSION_1_0=100", "-DCL_VERSION_1_1=110", "-DCL_VERSION_1_2=120",
           "-D__ENDIAN_LITTLE__", NULL);
    for (char *name; (name = next_word(&extensions));)
        append(&sorted.cpp, "-D", name, NULL);

    char *others_end = sorted.others;
    for (char *word; (word = next_word(&options));) {
        if (word[0] == '-' && word[1] && strchr("DUI", word[1])) {
            char *value = word[2] ? NULL : next_word(&options);
            append(&sorted.cpp, word, word[2] || value ? value : "", NULL);
        } else if (strcmp(word, CHECK_RANGES_OPTION) == 0) {
            sorted.checks_ranges = true;
        } else {
            others_end = stpcpy(stpcpy(others_end, word), " ");
        }
        if (strcmp(word, "-cl-fast-relaxed-math") == 0)
            append(&sorted.cpp, "-D__FAST_RELAXED_MATH__", NULL);
    }
    return sorted;
}

// NULL if there is too much.
static char *read_all(int descriptor)
{
    char *text = oclab_allocate(EXPANDED_LIMIT + 1, 1); // pages that stay untouched cost nothing
    size_t size = 0;
    for (ssize_t got; size <= EXPANDED_LIMIT &&
                      (got = read(descriptor, text + size, EXPANDED_LIMIT + 1 - size)) != 0;) {
        if (got < 0 && errno != EINTR)
            break;
        size += got > 0 ? (size_t)got : 0;
    }
    if (size <= EXPANDED_LIMIT)
        return text;
    free(text);
    return NULL;
}

static int spawn(char **command, int input, int output, int errors, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    int failure = posix_spawnp(pid, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

// cpp calls the source <stdin>.
static char *with_name(char *messages, const char *name)
{
    const char *placeholder = "<stdin>";
    for (char *found, *rest = messages; (found = strstr(rest, placeholder));) {
        int kept = (int)(found - messages);
        char *renamed = oclab_format("%.*s%s%s", kept, messages, name, found + strlen(placeholder));
        free(messages);
        messages = renamed;
        rest = renamed + kept + strlen(name);
    }
    return messages;
}

// The application may be ignoring its children, so cpp's silence is the sign of success.
static char *run_cpp(char **command, const char *source, const char *name, char **error)
{
    int input = memfd_create("source", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    int output[2] = {-1, -1};
    pid_t pid = 0;
    bool is_ready = errors >= 0 &&
                    pwrite(input, source, strlen(source), 0) == (ssize_t)strlen(source) &&
                    pipe2(output, O_CLOEXEC) == 0;
    int failure = is_ready ? spawn(command, input, output[1], errors, &pid) : errno;
    close(output[1]);
    char *expanded = failure ? NULL : read_all(output[0]);
    close(output[0]); // which also stops a cpp that has more to say
    while (!failure && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;

    bool complained = lseek(errors, 0, SEEK_END) > 0 && lseek(errors, 0, SEEK_SET) == 0;
    char *messages = expanded && complained ? read_all(errors) : NULL;
    if (failure)
        *error = oclab_format("%s: error: cannot run cpp, which __distributed needs: %s\n", name,
                              strerror(failure));
    else if (messages)
        *error = with_name(messages, name);
    else if (!expanded || complained)
        *error = oclab_format("%s: error: the source expands to more than 16 MiB\n", name);
    close(input);
    close(errors);
    return expanded;
}

dpp_result dpp_preprocess(const char *source, const char *name, const char *options,
                          const char *extensions)
{
    char *option_text = oclab_format("%s", options),
         *extension_text = oclab_format("%s", extensions);
    sorted_options sorted = sort_options(option_text, extension_text);
    char *error = NULL;
    char *expanded = run_cpp(sorted.cpp.words, source, name, &error);

    // An ordinary source may include files that only the nodes have. That is not our business.
    dpp_result result = dpp_translate(error ? source : expanded, name, sorted.checks_ranges);
    if (error) {
        bool is_ordinary = result.is_ordinary;
        dpp_free(&result);
        result = (dpp_result){error, is_ordinary, NULL, NULL, NULL};
    }
    result.options = sorted.others;
    free(expanded);
    free(sorted.cpp.words);
    free(extension_text);
    free(option_text);
    return result;
}
