// Runs a range kernel, which says what the kernel beside it declared.
#include "node.h"

typedef struct {
    request asked;
    cl_mem buffer;
    size_t size;
    declared_range ranges[MAX_PARAMETERS];
} range_job;

static void report_ranges(void *context, cl_int status, timing took)
{
    (void)took;
    range_job *job = context;
    reply_with(&job->asked, status, job->ranges, job->size);
    if (job->buffer)
        clReleaseMemObject(job->buffer);
    free(job);
}

void find_ranges(request *asked)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = find_queue(asked->device, take_number(&asked->body), &status);
    cl_kernel kernel = find_object(asked->device, take_number(&asked->body));
    range_job *job = oclab_allocate(1, sizeof *job);
    job->asked.listener = asked->listener;
    job->size = take_number(&asked->body) * sizeof(declared_range);

    cl_uint index = 0;
    while (asked->body.taken < asked->body.size && !status)
        status = set_argument(asked, kernel, index++, ARGUMENT_VALUE);
    if (!status)
        job->buffer = clCreateBuffer(asked->device->context, 0, job->size, NULL, &status);
    if (!status && !(status = clSetKernelArg(kernel, index, sizeof(cl_mem), &job->buffer)))
        status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    cl_event event = NULL;
    if (!status)
        status = clEnqueueReadBuffer(queue, job->buffer, CL_FALSE, 0, job->size, job->ranges, 0,
                                     NULL, &event);
    watch(queue, status, event, report_ranges, job);
}
