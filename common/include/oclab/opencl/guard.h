// A buffer with a guard zone at each end. Most devices let a kernel write outside its buffer, and
// the results may still look right. Such a write lands in a guard, where it can be found.
#ifndef OCLAB_OPENCL_GUARD_H
#define OCLAB_OPENCL_GUARD_H

#include <oclab/linkage.h>
#include <oclab/opencl/runtime.h>
#include <stdint.h>

OCLAB_BEGIN_C

// Of each guard. It is a multiple of any device's CL_DEVICE_MEM_BASE_ADDR_ALIGN, as the start of a
// sub-buffer must be.
enum { OCLAB_GUARD_BYTES = 1 << 20 };

typedef struct {
    cl_mem buffer; // use it like any other, but release it with oclab_guarded_release()
    const char *name;
    size_t count, element_size;
    cl_mem parent; // with the guards. NULL in a simulator, which finds such writes by itself
    uint64_t seed; // of what they hold
} oclab_guarded;

// `flags` say what a kernel may do, such as CL_MEM_READ_ONLY. `contents` are copied, or are NULL.
// The name is for messages, and must last as long as the buffer.
oclab_guarded oclab_guarded_create(const oclab_runtime *cl, const char *name, cl_mem_flags flags,
                                   size_t count, size_t element_size, const void *contents);

// Waits for the runtime's queue. If a guard has changed, it returns a new string such as
// "wrote out of bounds, to v[4]: that buffer has 4 elements". Otherwise it returns NULL.
char *oclab_guarded_fault(const oclab_runtime *cl, const oclab_guarded *guarded);

void oclab_guarded_release(const oclab_guarded *guarded);

// A program that is compiled with -DOCLAB_GUARD_BUFFERS needs none of the above. Under --kernel,
// its clCreateBuffer() gives a guarded buffer, and oclab_close() at the latest fails if a guard has
// changed. Such a buffer can have no sub-buffer, and CL_MEM_USE_HOST_PTR makes a copy.
cl_mem oclab_guard_or_create(const char *place, cl_context context, cl_mem_flags flags, size_t size,
                             void *host, cl_int *status);

#define OCLAB_PLACE(line) OCLAB_PLACE_TEXT(line)
#define OCLAB_PLACE_TEXT(line) __FILE__ ":" #line
#ifdef OCLAB_GUARD_BUFFERS
#define clCreateBuffer(...) oclab_guard_or_create(OCLAB_PLACE(__LINE__), __VA_ARGS__)
#endif

OCLAB_END_C

#endif
