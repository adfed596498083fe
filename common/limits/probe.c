#include "probe.h"

cl_mem resident(const oclab_runtime *cl, size_t size, const void *contents)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &status);
    OCLAB_CHECK(status);
    if (contents)
        OCLAB_CHECK(
            clEnqueueWriteBuffer(cl->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
    return buffer;
}

void *fetch(const oclab_runtime *cl, cl_mem buffer, size_t size)
{
    void *copy = oclab_allocate(size, 1);
    OCLAB_CHECK(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, size, copy, 0, NULL, NULL));
    return copy;
}

double time_launch(const oclab_runtime *cl, cl_kernel kernel, size_t work_items, size_t per_group)
{
    cl_event event;
    per_group = oclab_group_size(cl, kernel, per_group);
    OCLAB_CHECK(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &work_items, &per_group, 0, NULL,
                                       &event));
    double seconds = oclab_event_seconds(event);
    OCLAB_CHECK(clReleaseEvent(event));
    return seconds;
}
