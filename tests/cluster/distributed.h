// What the tests of distributed memory add to the fixture.
#ifndef TESTS_CLUSTER_DISTRIBUTED_H
#define TESTS_CLUSTER_DISTRIBUTED_H

#include "fixture.h"

// The static schedule gives each node a chunk, however small the launch.
#define SPANNING (CL_QUEUE_SPAN_CONTEXT_OCLAB | CL_QUEUE_SCHEDULE_STATIC_OCLAB)

static inline cl_mem new_distributed(size_t size, const void *contents)
{
    return new_buffer(CL_MEM_DISTRIBUTED_OCLAB, size, contents);
}

static inline void run_items(cl_command_queue queue, cl_kernel kernel, size_t count, cl_event after,
                             cl_event *event)
{
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &(size_t){4}, after != NULL,
                              after ? &after : NULL, event));
}

// Waits for the event, releases it, and returns how many chunks its launch had.
static inline size_t chunks_run(cl_event event)
{
    size_t size;
    OK(clWaitForEvents(1, &event));
    OK(clGetEventInfo(event, CL_EVENT_CHUNKS_OCLAB, 0, NULL, &size));
    clReleaseEvent(event);
    return size / sizeof(cl_chunk_oclab);
}

// Waits for the event, releases it, and returns how many devices ran its chunks.
static inline size_t devices_used(cl_event event)
{
    static cl_chunk_oclab chunks[4096];
    size_t size, used = 0;
    OK(clWaitForEvents(1, &event));
    OK(clGetEventInfo(event, CL_EVENT_CHUNKS_OCLAB, sizeof chunks, chunks, &size));
    for (size_t d = 0; d < device_count; d++) {
        bool ran = false;
        for (size_t i = 0; i < size / sizeof *chunks; i++)
            ran |= chunks[i].device == devices[d];
        used += ran;
    }
    clReleaseEvent(event);
    return used;
}

#endif
