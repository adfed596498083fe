// What a cipher program does around its transform: options, files, the check and the report.
#include <oclab/base.h>

#include "path.h"
#include "pipeline.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char sample_name[] = "plaintext.txt";

static struct {
    const char *input, *ciphertext, *decrypted;
    bool encrypt, decrypt, raw;
} given;

const oclab_option oclab_cipher_options[] = {
    {"input", "FILE", "read FILE instead of plaintext.txt", .value = &given.input},
    {"ciphertext", "FILE", "write FILE instead of ciphertext.txt", .value = &given.ciphertext},
    {"decrypted", "FILE", "write FILE instead of decrypted.txt", .value = &given.decrypted},
    {"encrypt", NULL, "only encrypt, from stdin to stdout", .flag = &given.encrypt},
    {"decrypt", NULL, "only decrypt, from stdin to stdout", .flag = &given.decrypt},
    {"raw", NULL, "do not convert UTF-16 or UTF-32 to UTF-8", .flag = &given.raw},
    {0},
};

static bool is_filter(void)
{
    if (given.encrypt && given.decrypt)
        oclab_fail_usage("give --encrypt or --decrypt, not both");
    bool filter = given.encrypt || given.decrypt;
    if (filter && (given.input || given.ciphertext || given.decrypted))
        oclab_fail_usage("--encrypt and --decrypt use stdin and stdout: name files with < and >");
    return filter;
}

long long oclab_cipher_ask(const char *argument, const char *prompt)
{
    if (is_filter() && !argument)
        oclab_fail_usage("with --encrypt or --decrypt, give the number as an argument");
    return oclab_ask_integer(argument, prompt, LLONG_MIN, LLONG_MAX);
}

static unsigned char ascii_upper(unsigned char byte)
{
    return byte >= 'a' && byte <= 'z' ? (unsigned char)(byte - 'a' + 'A') : byte;
}

// Without an early exit, the loop vectorises.
OCLAB_VECTORISED static bool matches_in_upper_case(const unsigned char *plain,
                                                   const unsigned char *decrypted, size_t size)
{
    unsigned char differences = 0;
    for (size_t i = 0; i < size; i++)
        differences |= ascii_upper(plain[i]) ^ decrypted[i];
    return differences == 0;
}

static size_t check_round_trip(const oclab_lane *lane, size_t size)
{
    if (matches_in_upper_case(lane->bytes[0], lane->bytes[2], size))
        return size;
    size_t right = 0;
    while (ascii_upper(lane->bytes[0][right]) == lane->bytes[2][right])
        right++;
    return right;
}

static oclab_quoted show_byte(unsigned char byte)
{
    oclab_quoted shown;
    snprintf(shown.text, sizeof shown.text, byte >= ' ' && byte <= '~' ? "'%c'" : "0x%02X", byte);
    return shown;
}

static void reject_round_trip(const oclab_lane *lane, size_t index, unsigned long long offset)
{
    oclab_fail("the decrypted text does not match the plaintext in upper case\n"
               "byte %llu is %s; it was encrypted to %s, and that was decrypted to %s",
               offset, show_byte(lane->bytes[0][index]).text, show_byte(lane->bytes[1][index]).text,
               show_byte(lane->bytes[2][index]).text);
}

static unsigned long long stream(oclab_pipeline *pipeline, oclab_engine *engine, int fd,
                                 const char *name, bool show_progress)
{
    pipeline->input = oclab_text_open(fd, name, given.raw);
    const char *encoding = oclab_text_encoding(pipeline->input);
    if (encoding)
        oclab_note("%s is %s; writing UTF-8 (--raw takes bytes as they come)", name, encoding);
    if (engine->start)
        engine->start(engine);

    struct stat input;
    bool size_is_known = !encoding && fstat(fd, &input) == 0 && S_ISREG(input.st_mode);
    if (show_progress)
        oclab_progress_start(given.decrypt ? "decrypting" : "encrypting",
                             size_is_known ? (uint64_t)input.st_size : 0);
    unsigned long long size = oclab_pipeline_run(pipeline, engine);
    oclab_progress_stop();

    oclab_text_close(pipeline->input);
    oclab_output_commit_all();
    return size;
}

static void run_filter(oclab_engine *engine, const void *key)
{
    struct stat input, output;
    if (fstat(STDIN_FILENO, &input) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
        S_ISREG(input.st_mode) && oclab_same_inode(&input, &output))
        oclab_fail("standard input and standard output are the same file");

    oclab_pipeline pipeline = {.passes = 1, .keys = {key}, .outputs = {oclab_output_open(NULL)}};
    bool text_is_on_screen = isatty(STDIN_FILENO) || isatty(STDOUT_FILENO);
    stream(&pipeline, engine, STDIN_FILENO, "standard input", !text_is_on_screen);
}

static int open_input(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        return fd;

    const char *reason = strerror(errno);
    if (errno != ENOENT || given.input)
        oclab_fail("cannot read %s: %s", oclab_quote(path).text, reason);
    const char *sample = oclab_shipped_path(sample_name);
    oclab_fail("cannot read '%s': %s\nhint: put your text in that file, or %s --input %s", path,
               reason, sample ? "use the shipped sample with" : "name another with",
               sample ? oclab_quote(sample).text : "FILE");
}

static void require_different(const char *role, const char *path, const char *other_role,
                              const char *other_path)
{
    if (oclab_same_file(path, other_path))
        oclab_fail("the %s %s and the %s %s are the same file", role, oclab_quote(path).text,
                   other_role, oclab_quote(other_path).text);
}

static void run_round_trip(oclab_engine *engine, const void *key, const void *inverse_key)
{
    const char *input = given.input ? given.input : sample_name;
    const char *ciphertext = given.ciphertext ? given.ciphertext : "ciphertext.txt";
    const char *decrypted = given.decrypted ? given.decrypted : "decrypted.txt";

    int fd = open_input(input);
    require_different("input", input, "ciphertext", ciphertext);
    require_different("input", input, "decrypted text", decrypted);
    require_different("ciphertext", ciphertext, "decrypted text", decrypted);

    oclab_pipeline pipeline = {
        .passes = 2,
        .keys = {key, inverse_key},
        .check = check_round_trip,
        .reject = reject_round_trip,
    };
    pipeline.outputs[0] = oclab_output_open(ciphertext);
    pipeline.outputs[1] = oclab_output_open(decrypted);
    unsigned long long size = stream(&pipeline, engine, fd, oclab_quote(input).text, true);
    close(fd);

    printf("Encrypted %s to %s (%llu bytes)\n", input, ciphertext, size);
    printf("Decrypted %s to %s (%llu bytes)\n", ciphertext, decrypted, size);
    puts("The decrypted text matches the plaintext in upper case.");
}

void oclab_cipher_run_engine(oclab_engine *engine, const void *key, const void *inverse_key)
{
    if (is_filter())
        run_filter(engine, given.encrypt ? key : inverse_key);
    else
        run_round_trip(engine, key, inverse_key);
}
