// Under --kernel, gives guards to the buffers of a host that only calls clCreateBuffer(). Each is
// looked at once the host has released it, or else when the runtime is closed.
#include "private.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static oclab_runtime
    watched; // with a queue of our own, so that we wait for none of the host's work
static oclab_guarded *buffers;
static size_t buffer_count, capacity;

void oclab_guard_all_start(const oclab_runtime *cl)
{
    if (cl->state->settings.kernel_file && !watched.context && !oclab_is_simulated(cl)) {
        watched = *cl;
        watched.queue = NULL;
    }
}

static bool is_released(const oclab_guarded *guarded)
{
    cl_uint references;
    OCLAB_CHECK(clGetMemObjectInfo(guarded->buffer, CL_MEM_REFERENCE_COUNT, sizeof references,
                                   &references, NULL));
    return references == 1; // ours
}

static void check_buffers(bool even_if_in_use)
{
    for (size_t i = buffer_count; i-- > 0;) {
        if (!even_if_in_use && !is_released(&buffers[i]))
            continue;
        long long byte;
        if (oclab_guarded_breach(&watched, &buffers[i], &byte))
            oclab_fail("the kernel wrote out of bounds, to byte %lld of a buffer of %zu bytes, "
                       "which was made at %s\nhint: this shows the line: oclab-inspect -- %s",
                       byte, buffers[i].count, buffers[i].name, oclab_own_command());
        oclab_guarded_release(&buffers[i]);
        buffers[i] = buffers[--buffer_count];
    }
}

cl_mem oclab_guard_or_create(const char *place, cl_context context, cl_mem_flags flags, size_t size,
                             void *host, cl_int *status)
{
    if (context != watched.context)
        return clCreateBuffer(context, flags, size, host, status);

    pthread_mutex_lock(&lock);
    if (!watched.queue)
        watched.queue = oclab_queue(&watched);
    check_buffers(false);
    cl_mem_flags access = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    oclab_guarded made = oclab_guarded_create(&watched, place, access, size, 1, host);
    OCLAB_CHECK(clRetainMemObject(made.buffer));
    buffers = oclab_reserve(buffers, &capacity, buffer_count + 1, sizeof *buffers);
    buffers[buffer_count++] = made;
    pthread_mutex_unlock(&lock);

    if (status)
        *status = CL_SUCCESS;
    return made.buffer;
}

void oclab_guard_all_stop(const oclab_runtime *cl)
{
    if (cl->context != watched.context)
        return;
    check_buffers(true);
    if (watched.queue)
        OCLAB_CHECK(clReleaseCommandQueue(watched.queue));
    watched = (oclab_runtime){0};
}
