// Building kernels.
#ifndef OCLAB_OPENCL_KERNEL_H
#define OCLAB_OPENCL_KERNEL_H

#include <oclab/opencl/runtime.h>

// CMake's oclab_embed_kernel() makes one from NAME.cl: `NAME_cl`, in the header "NAME.cl.h".
typedef struct {
    const char *path; // as build logs show it
    const char *text; // NULL reads the file at `path` when the program runs
    // Optional, and applied to a --kernel file too.
    const char *options;  // more for the compiler, such as "-DWIDTH=8"
    const char *appendix; // code that the program generated, compiled after the text
} oclab_source;

// --variant, for programs that have a plain and a tuned kernel.
extern const oclab_option oclab_variant_options[];

// False with --variant plain, and with --kernel, whose file has the plain interface.
bool oclab_tuned(void);

// Builds `source`, or the --kernel file in its place, and returns one of its kernels. Asking for
// another kernel of the same source doesn't build it again. Release it with clReleaseKernel().
cl_kernel oclab_kernel(oclab_runtime *cl, const oclab_source *source, const char *name);

// The largest power of two, up to `wanted`, that the kernel can have as its work-group size.
size_t oclab_group_size(const oclab_runtime *cl, cl_kernel kernel, size_t wanted);

#endif
