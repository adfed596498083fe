// One chunk of a distributed launch: acquire its slices, run it, and release what it wrote. The
// steps are callbacks, each of which runs once the device has caught up.
#include "node.h"

#include <oclab/cl_cluster.h>

typedef struct {
    request asked;
    cl_command_queue queue;
    stage *stages[MAX_PARAMETERS];
    size_t stage_count;
    cl_mem report_buffer;
    range_report report;
    window_traffic traffic;
    timing took;
    cl_int status;
} chunk_job;

static void when_caught_up(chunk_job *job, event_callback *next)
{
    cl_event marker = NULL;
    cl_int status = clEnqueueMarkerWithWaitList(job->queue, 0, NULL, &marker);
    watch(job->queue, status, marker, next, job);
}

static void note(chunk_job *job, cl_int status)
{
    if (job->status == CL_SUCCESS)
        job->status = status;
}

static void finish(void *context, cl_int status, timing took)
{
    (void)took;
    chunk_job *job = context;
    note(job, status);
    note(job, job->report.found ? CL_OUTSIDE_DECLARED_RANGE_OCLAB : CL_SUCCESS);
    for (size_t i = 0; i < job->stage_count; i++) {
        stage *copy = job->stages[i];
        if (copy->mapped && job->status == CL_SUCCESS)
            store_stage(copy, &job->traffic);
        unmap_stage(copy);
        if (!copy->plan.is_kept)
            retire_stage(copy);
    }
    if (job->report_buffer)
        clReleaseMemObject(job->report_buffer);

    forward_printing();
    message answer = begin_reply(&job->asked, job->status);
    chunk_outcome outcome = {(double)job->took.ran * 1e-9 + job->traffic.copying,
                             job->traffic.moved};
    PUT(&answer, outcome);
    if (job->report.found)
        PUT(&answer, job->report);
    link_send(APPLICATION_RANK, &answer);
    message_free(&job->asked.body);
    free(job);
}

static void release_stages(chunk_job *job)
{
    for (size_t i = 0; i < job->stage_count; i++) {
        stage *copy = job->stages[i];
        if (copy->plan.use != STAGE_READ && copy->is_loaded && !copy->plan.is_kept)
            map_stage(copy, CL_MAP_READ, &job->status);
    }
    if (job->report_buffer)
        note(job, clEnqueueReadBuffer(job->queue, job->report_buffer, CL_FALSE, 0,
                                      sizeof job->report, &job->report, 0, NULL, NULL));
    when_caught_up(job, finish);
}

static cl_int set_chunk_argument(chunk_job *job, cl_kernel kernel, cl_uint index)
{
    message *body = &job->asked.body;
    argument_kind kind = (argument_kind)take_number(body);
    if (kind == ARGUMENT_STAGE)
        return clSetKernelArg(kernel, index, sizeof(cl_mem),
                              &job->stages[take_number(body)]->memory);
    if (kind != ARGUMENT_REPORT)
        return set_argument(&job->asked, kernel, index, kind);

    char *contents = oclab_allocate(SCRATCH_OFFSET + SCRATCH_SIZE, 1);
    take_bytes(body, contents, sizeof(range_report));
    cl_int status;
    job->report_buffer = clCreateBuffer(job->asked.device->context, CL_MEM_COPY_HOST_PTR,
                                        SCRATCH_OFFSET + SCRATCH_SIZE, contents, &status);
    free(contents);
    return status ? status : clSetKernelArg(kernel, index, sizeof(cl_mem), &job->report_buffer);
}

static void note_kernel_end(void *context, cl_int status, timing took)
{
    chunk_job *job = context;
    note(job, status);
    job->took = took;
    link_expect_wait(0);
}

static void run_kernel(void *context, cl_int status, timing took)
{
    (void)took;
    chunk_job *job = context;
    note(job, status);
    for (size_t i = 0; i < job->stage_count; i++) {
        if (job->stages[i]->mapped && job->status == CL_SUCCESS)
            load_stage(job->stages[i], &job->traffic);
        unmap_stage(job->stages[i]);
    }

    message *body = &job->asked.body;
    double predicted;
    TAKE(body, predicted);
    link_expect_wait(predicted);
    cl_kernel kernel = find_object(job->asked.device, take_number(body));
    nd_range grid;
    TAKE(body, grid);
    size_t count = take_number(body);
    for (cl_uint i = 0; i < count && job->status == CL_SUCCESS; i++)
        job->status = set_chunk_argument(job, kernel, i);

    cl_event event = NULL;
    if (job->status == CL_SUCCESS)
        job->status = enqueue_range(job->queue, kernel, &grid, &event);
    watch(job->queue, job->status, event, note_kernel_end, job);
    release_stages(job);
}

static chunk_job *new_job(request *asked)
{
    chunk_job *job = oclab_allocate(1, sizeof *job);
    job->asked = *asked;
    job->asked.body = message_move(&asked->body);
    job->queue = find_queue(asked->device, take_number(&job->asked.body), &job->status);
    return job;
}

void run_chunk(request *asked)
{
    chunk_job *job = new_job(asked);
    message *body = &job->asked.body;
    size_t launch = take_number(body);
    job->stage_count = take_number(body);
    for (size_t i = 0; i < job->stage_count; i++) {
        stage_plan plan;
        TAKE(body, plan);
        job->stages[i] = find_kept_stage(asked->device, launch, plan.buffer);
        if (!job->stages[i]) {
            job->stages[i] = new_stage(asked->device, job->queue, launch, plan, &job->status);
            map_stage(job->stages[i], CL_MAP_WRITE_INVALIDATE_REGION, &job->status);
        }
    }
    when_caught_up(job, run_kernel);
}

void settle_launch(request *asked)
{
    chunk_job *job = new_job(asked);
    size_t launch = take_number(&job->asked.body);
    for (stage *kept; (kept = find_kept_stage(asked->device, launch, 0));
         kept->plan.is_kept = false)
        job->stages[job->stage_count++] = kept;
    release_stages(job);
}
