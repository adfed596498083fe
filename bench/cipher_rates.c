// The cipher kernels and a copy kernel on resident data, each checked against a table.
#include "probe.h"

#include "copy.cl.h"
#include "task2b.cl.h"
#include "task2c.cl.h"
#include <ctype.h>

enum { KERNELS = 5, ROUNDS = 21, GROUP_SIZE = 256, SHIFT = 3 };

static const oclab_program program = {
    .name = "cipher_rates",
    .operands = "BYTES...",
    .min_operands = 1,
    .max_operands = OCLAB_ANY_NUMBER,
    .summary = "print each size and the GB/s of copy, shift (plain, tuned) and substitute (both)",
    .options = {oclab_opencl_options},
};

static const char shifted[] = "DEFGHIJKLMNOPQRSTUVWXYZABC";
static const char substituted[32] = "GXSQFAROWBLMTHCVPNZUIEYDKJ";

static const struct {
    const oclab_source *source;
    const char *name, *key;
    size_t cpu_bytes, gpu_bytes; // for each work-item
} subjects[KERNELS] = {
    {&copy_cl, "copy", NULL, 64, 16},
    {&task2b_cl, "shift_letters", shifted, 16, 16},
    {&task2b_cl, "shift_letters_tuned", shifted, 64, 16},
    {&task2c_cl, "substitute_letters", substituted, 16, 16},
    {&task2c_cl, "substitute_letters_tuned", substituted, 64, 32},
};

static cl_kernel prepare(oclab_runtime *cl, int subject)
{
    cl_kernel kernel = oclab_kernel(cl, subjects[subject].source, subjects[subject].name);
    if (subjects[subject].key == shifted)
        OCLAB_CHECK(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){SHIFT}));
    for (size_t half = 0; half < 2 && subjects[subject].key == substituted; half++)
        OCLAB_CHECK(clSetKernelArg(kernel, (cl_uint)(2 + half), 16, substituted + 16 * half));
    return kernel;
}

static void check(int subject, const unsigned char *text, unsigned char *result, size_t size)
{
    const char *key = subjects[subject].key;
    unsigned char table[256];
    for (int byte = 0; byte < 256; byte++)
        table[byte] = (unsigned char)(key && isalpha(byte) ? key[tolower(byte) - 'a'] : byte);
    for (size_t i = 0; i < size; i++)
        if (result[i] != table[text[i]])
            oclab_fail("%s is wrong at byte %zu", subjects[subject].name, i);
    free(result);
}

static void measure(const oclab_runtime *cl, const cl_kernel kernels[KERNELS], size_t size)
{
    // Noise is the hardest input for a look-up table: text has fewer bank conflicts.
    oclab_random random = {1};
    uint64_t *text = oclab_allocate(size, 1);
    for (size_t i = 0; i < size / sizeof *text; i++)
        text[i] = oclab_random_next(&random);
    cl_mem input = resident(cl, size, text), output = resident(cl, size, NULL);

    void *zeros = oclab_allocate(size, 1); // so that no kernel passes on the work of the last
    size_t work_items[KERNELS];
    for (int i = 0; i < KERNELS; i++) {
        work_items[i] = size / (cl->is_cpu ? subjects[i].cpu_bytes : subjects[i].gpu_bytes);
        OCLAB_CHECK(clSetKernelArg(kernels[i], 0, sizeof input, &input));
        OCLAB_CHECK(clSetKernelArg(kernels[i], 1, sizeof output, &output));
        OCLAB_CHECK(
            clEnqueueWriteBuffer(cl->queue, output, CL_TRUE, 0, size, zeros, 0, NULL, NULL));
        time_launch(cl, kernels[i], work_items[i], GROUP_SIZE);
        check(i, (const unsigned char *)text, fetch(cl, output, size), size);
    }

    double seconds[KERNELS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < KERNELS; i++)
            seconds[i][round] = time_launch(cl, kernels[i], work_items[i], GROUP_SIZE);
    printf("%zu", size);
    for (int i = 0; i < KERNELS; i++)
        printf(" %g", 1e-9 * (double)size / oclab_median(seconds[i], ROUNDS));
    putchar('\n');

    OCLAB_CHECK(clReleaseMemObject(output));
    OCLAB_CHECK(clReleaseMemObject(input));
    free(zeros);
    free(text);
}

int main(int argc, char **argv)
{
    char **sizes = oclab_parse(&program, argc, argv);
    oclab_runtime cl = oclab_open();
    cl_kernel kernels[KERNELS];
    for (int i = 0; i < KERNELS; i++)
        kernels[i] = prepare(&cl, i);

    for (; *sizes; sizes++)
        measure(
            &cl, kernels,
            oclab_round_up((size_t)oclab_integer("BYTES", *sizes, 1, 1LL << 32), 64 * GROUP_SIZE));
    oclab_close(&cl);
    return 0;
}
