#include "tools.h"

#include "translate.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_LIMIT = 1 << 28, SHOWN_LOG = 3000, MAX_WORDS = 256 };

static char *folder;
static volatile sig_atomic_t running_tool;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// A running tool gets the signal, and its failure then ends us in the usual way.
static void on_signal(int number)
{
    if (running_tool)
        kill(running_tool, number);
    else
        quick_exit(128 + number);
}

const char *work_file(const char *name)
{
    if (!folder) {
        // Verilator's makefiles can't cope with most characters in a path.
        const char *base = getenv("TMPDIR"),
                   *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
        folder = oclab_format("%s/oclab-hls.XXXXXX",
                              base && *base == '/' && !base[strspn(base, plain)] ? base : "/tmp");
        if (!mkdtemp(folder))
            oclab_fail("cannot make %s: %s", folder, strerror(errno));
        atexit(remove_folder);
        at_quick_exit(remove_folder);
    }
    static char *recent[4];
    static unsigned turn;
    free(recent[++turn % 4]);
    return recent[turn % 4] = oclab_format("%s/%s", folder, name);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    oclab_output_write(oclab_output_open(path), bytes, size);
    oclab_output_commit_all();
    signal(SIGINT, on_signal); // opening an output installs handlers of its own
    signal(SIGTERM, on_signal);
}

void print_file(const char *path, void (*print)(FILE *out, design *circuit), design *circuit)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print(out, circuit);
    fclose(out);
    write_file(path, text, size);
    free(text);
}

static bool spawn_tool(const char *log, const char *const command[], const char *in_folder)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, work_file(log),
                                     O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, in_folder ? in_folder : folder);
    pid_t pid;
    int failure = posix_spawnp(&pid, command[0], &actions, NULL, (char *const *)command, environ),
        status = 0;
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return false;

    oclab_progress_start(command[0], 0);
    running_tool = pid;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    running_tool = 0;
    oclab_progress_stop();
    if (status != 0) {
        char *text = oclab_text_load(work_file(log), LOG_LIMIT);
        fputs(strlen(text) > SHOWN_LOG ? text + strlen(text) - SHOWN_LOG : text, stderr);
        oclab_fail("%s failed", command[0]);
    }
    return true;
}

bool try_tool(const char *log, const char *const command[])
{
    return spawn_tool(log, command, NULL);
}

void run_tool(const char *package, const char *log, const char *const command[])
{
    if (!try_tool(log, command))
        oclab_fail("cannot run %s\nhint: sudo apt install %s", command[0], package);
}

// clang gets a copy of the text, since the file may be UTF-16 or a pipe.
static void print_source(FILE *out, design *circuit)
{
    fputs("#line 1 \"", out);
    for (const char *next = circuit->path; *next; next++)
        fprintf(out, "\\%03o", (unsigned char)*next);
    fprintf(out, "\"\n%s\n", circuit->source);
}

// Unoptimised code keeps every line and name, and has only the shapes that the user wrote.
void compile_design(design *circuit)
{
    print_file(work_file("kernel.cl"), print_source, circuit);
    const char *command[MAX_WORDS] = {
        CLANG,
        "-xcl",
        "-cl-std=CL1.2",
        "--target=spir64",
        "-O0",
        "-fgnu89-inline",
        "-emit-llvm",
        "-c",
        "-gline-tables-only",
        "-fdebug-compilation-dir=.",
        "-fno-discard-value-names",
        "-w",
        "-ferror-limit=5",
        "-DOCLAB_CPU=0",
        "-DOCLAB_DOUBLES=0",
        work_file("kernel.cl"),
        "-o",
        work_file("kernel.bc"),
    };
    size_t count = 0;
    while (command[count])
        count++;
    char *options = oclab_format("%s", circuit->options), *rest = options;
    for (char *word; count < MAX_WORDS - 1 && (word = strtok_r(NULL, " \t", &rest));)
        command[count++] = word;
    if (!spawn_tool("clang.log", command, "."))
        oclab_fail("cannot run %s\nhint: sudo apt install clang", CLANG);
    free(options);

    translate(circuit, work_file("kernel.bc"));
    balance_chains(circuit);
    schedule(circuit);
}
