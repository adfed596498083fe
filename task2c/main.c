// A substitution cipher: the kernel looks each letter up in a key that it holds in two vectors.
#include <oclab/opencl.h>

#include "task2c.cl.h"
#include <ctype.h>
#include <string.h>

enum { LETTERS = 26 };

// The capital that replaces each of A..Z, padded to fill two vectors.
typedef union {
    cl_uchar letters[32];
    cl_uchar16 halves[2];
} cipher_key;

static const char *key_text = "GXSQFAROWBLMTHCVPNZUIEYDKJ";

static const oclab_option options[] = {
    {"key", "LETTERS", "the 26 letters that replace a to z, each once", .value = &key_text},
    {0},
};

static const oclab_program program = {
    .name = "task2c",
    .summary = "encrypt and decrypt a file with a substitution cipher, in OpenCL",
    .description = "Replaces the letters a to z of plaintext.txt, in either case, with "
                   "GXSQFAROWBLMTHCVPNZUIEYDKJ into ciphertext.txt; maps that back into "
                   "decrypted.txt; and checks the result.",
    .example = "task2c\n"
               "echo 'Hello, world' | task2c --encrypt --key ZYXWVUTSRQPONMLKJIHGFEDCBA",
    .options = {options, oclab_cipher_options, oclab_variant_options, oclab_opencl_options},
};

static void parse_key(const char *text, cipher_key *key, cipher_key *inverse)
{
    // A 27th letter must be a repeat, so the loop never passes the end of the key.
    for (size_t i = 0; text[i]; i++) {
        int letter = toupper((unsigned char)text[i]);
        if (letter < 'A' || letter > 'Z')
            oclab_fail("character %zu of the key %s is not a letter from A to Z", i + 1,
                       oclab_quote(text).text);
        if (inverse->letters[letter - 'A'])
            oclab_fail("the key is not a permutation: the letter %c is repeated", letter);
        key->letters[i] = (cl_uchar)letter;
        inverse->letters[letter - 'A'] = (cl_uchar)('A' + i);
    }
    if (strlen(text) != LETTERS)
        oclab_fail("the key needs %d letters, but has %zu", LETTERS, strlen(text));
}

static void enqueue_substitution(const oclab_chunk *chunk, const void *key)
{
    const cl_uchar16 *halves = ((const cipher_key *)key)->halves;
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 0, sizeof(cl_mem), &chunk->input));
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 1, sizeof(cl_mem), &chunk->output));
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 2, sizeof(cl_uchar16), &halves[0]));
    OCLAB_CHECK(clSetKernelArg(chunk->kernel, 3, sizeof(cl_uchar16), &halves[1]));
    OCLAB_CHECK(clEnqueueNDRangeKernel(chunk->queue, chunk->kernel, 1, NULL, &chunk->global_size,
                                       &chunk->local_size, 0, NULL, chunk->event));
}

static const oclab_kernel_cipher cipher = {
    .source = &task2c_cl,
    .plain_kernel = "substitute_letters",
    .tuned_kernel = "substitute_letters_tuned",
    .cpu_bytes = 64,
    .gpu_bytes = 32,
    .enqueue = enqueue_substitution,
};

int main(int argc, char **argv)
{
    oclab_parse(&program, argc, argv);

    cipher_key key = {0};
    cipher_key inverse = {0};
    parse_key(key_text, &key, &inverse);
    oclab_cipher_run_kernel(&cipher, &key, &inverse);
    return 0;
}
