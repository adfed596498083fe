// one_block: prints the SHA-1 of stdin by chaining the one-block kernels, in several work-items
// at once, and fails if the work-items disagree.
#include <oclab/opencl.h>

#include "sha1.cl.h"
#include <string.h>

enum { COPIES = 3, LONGEST = 4096 };

static cl_mem create(const oclab_runtime *cl, size_t size, void *contents)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, size, contents, &status);
    OCLAB_CHECK(status);
    return buffer;
}

static void run_block(oclab_runtime *cl, const unsigned char *bytes, bool is_first,
                      cl_uint states[COPIES][5])
{
    cl_uint words[COPIES][16] = {0};
    for (int copy = 0; copy < COPIES; copy++)
        for (int i = 0; i < 64; i++)
            words[copy][i / 4] = words[copy][i / 4] << 8 | bytes[i];

    size_t size = COPIES * sizeof *states;
    cl_mem buffers[] = {create(cl, sizeof words, words), create(cl, size, states),
                        create(cl, size, states)};
    cl_uint last = is_first ? 1 : 2;
    cl_kernel kernel =
        oclab_kernel(cl, &sha1_cl, is_first ? "sha1_first_block" : "sha1_next_block");
    for (cl_uint i = 0; i <= last; i++)
        OCLAB_CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    OCLAB_CHECK(
        clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){COPIES}, NULL, 0, NULL, NULL));
    OCLAB_CHECK(
        clEnqueueReadBuffer(cl->queue, buffers[last], CL_TRUE, 0, size, states, 0, NULL, NULL));

    OCLAB_CHECK(clReleaseKernel(kernel));
    for (int i = 0; i < 3; i++)
        OCLAB_CHECK(clReleaseMemObject(buffers[i]));
}

int main(void)
{
    static unsigned char text[LONGEST + 128];
    size_t length = fread(text, 1, LONGEST, stdin);
    size_t padded = oclab_round_up(length + 9, 64);
    text[length] = 0x80;
    for (size_t i = 0; i < 4; i++)
        text[padded - 1 - i] = (unsigned char)(8 * length >> 8 * i);

    oclab_runtime cl = oclab_open();
    cl_uint states[COPIES][5] = {0};
    for (size_t at = 0; at < padded; at += 64)
        run_block(&cl, text + at, at == 0, states);
    oclab_close(&cl);

    for (int i = 0; i < 5; i++)
        printf("%08x", states[0][i]);
    puts("  -");
    return memcmp(states[0], states[1], (COPIES - 1) * sizeof *states) != 0;
}
