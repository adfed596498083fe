// task2a's shift cipher as a kernel on vector types.
#include <oclab/opencl.h>

#include "task2b.cl.h"

enum { LETTERS = 26 };

static const oclab_program program = {
    .name = "task2b",
    .operands = "[N]",
    .max_operands = 1,
    .summary = "encrypt and decrypt a file with a shift cipher, in OpenCL",
    .description = "Does what task2a does, with a kernel: plaintext.txt becomes ciphertext.txt, "
                   "with its ASCII letters in upper case and N places to the right, and that "
                   "becomes decrypted.txt. N is asked for if it is not given.",
    .example = "task2b -3\n"
               "task2b --variant plain --profile --input book.txt 7",
    .options = {oclab_cipher_options, oclab_variant_options, oclab_opencl_options},
};

static void enqueue_shift(const oclab_chunk *chunk, const void *shift)
{
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 0, sizeof(cl_mem), &chunk->input));
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 1, sizeof(cl_mem), &chunk->output));
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 2, sizeof(cl_int), shift));
    OCLAB_CHECK(clEnqueueNDRangeKernel(chunk->queue, chunk->kernel, 1, NULL, &chunk->global_size,
                                       &chunk->local_size, 0, NULL, chunk->event));
}

static const oclab_kernel_cipher cipher = {
    .source = &task2b_cl,
    .plain_kernel = "shift_letters",
    .tuned_kernel = "shift_letters_tuned",
    .cpu_bytes = 64,
    .gpu_bytes = 16,
    .enqueue = enqueue_shift,
};

int main(int argc, char **argv)
{
    char **operands = oclab_parse(&program, argc, argv);
    long long n = oclab_cipher_ask(operands[0], "Enter a shift value n: ");

    cl_int shift = (cl_int)((n % LETTERS + LETTERS) % LETTERS); // in C, -3 % 26 is -3
    cl_int inverse = (LETTERS - shift) % LETTERS;
    oclab_cipher_run_kernel(&cipher, &shift, &inverse);
    return 0;
}
