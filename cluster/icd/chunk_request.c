// What a node is told about one chunk: which slices to stage, and the kernel's arguments.
#include "split_launch.h"

typedef struct {
    stage_plan plans[MAX_PARAMETERS];
    size_t count;
    size_t plan_of[MAX_PARAMETERS]; // by parameter
} staging;

bool is_staged(const kernel_argument *argument)
{
    return argument->buffer && is_distributed(argument->buffer);
}

footprint footprint_of(const split_launch *launch, size_t parameter)
{
    cl_mem buffer = launch->arguments[parameter].buffer;
    char role = launch->command->kernel->split->roles[parameter];
    bool writes = (role == ROLE_WRITES_ALL || role == ROLE_WRITES_RANGE) &&
                  !(buffer->flags & CL_MEM_READ_ONLY);
    return (footprint){buffer->size, buffer->granule, launch->declared[parameter], writes};
}

static size_t least_common_multiple(size_t a, size_t b)
{
    size_t multiple = a;
    while (b > 1 && multiple % b != 0)
        multiple += a;
    return multiple;
}

static range hull(range a, range b)
{
    if (range_size(a) == 0 || range_size(b) == 0)
        return range_size(a) > 0 ? a : b;
    return (range){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

// Parameters that are given the same buffer share a stage, so that they see each other's writes.
static stage_plan plan_stage(const split_launch *launch, cl_mem buffer, range slabs)
{
    stage_plan plan = {.buffer = buffer->id};
    range exclusive = {0};
    size_t alignment = sizeof(cl_long16);
    bool is_written = false;
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].buffer != buffer)
            continue;
        footprint use = footprint_of(launch, i);
        range bytes = bytes_touched(&launch->shape.whole, &use, slabs);
        plan.bytes = hull(plan.bytes, bytes);
        plan.is_kept |= use.declared.unit == UNIT_ALL;
        if (use.declared.unit != UNIT_ALL)
            alignment = least_common_multiple(alignment, (size_t)use.declared.element_size);
        if (use.writes)
            exclusive =
                !is_written && is_exclusive(&launch->shape.whole, &use) ? bytes : (range){0};
        is_written |= use.writes;
    }
    if (is_written)
        plan.use = range_size(exclusive) == range_size(plan.bytes) && !plan.is_kept ? STAGE_REPLACE
                                                                                    : STAGE_MERGE;
    plan.origin = plan.bytes.begin / alignment * alignment;
    return plan;
}

static void plan_stages(staging *stages, const split_launch *launch, range slabs)
{
    stages->count = 0;
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!is_staged(&launch->arguments[i]))
            continue;
        cl_mem buffer = launch->arguments[i].buffer;
        size_t index = 0;
        while (index < stages->count && stages->plans[index].buffer != buffer->id)
            index++;
        if (index == stages->count)
            stages->plans[stages->count++] = plan_stage(launch, buffer, slabs);
        stages->plan_of[i] = index;
    }
}

static void put_value(message *request, const void *value, size_t size)
{
    put_number(request, ARGUMENT_VALUE);
    put_blob(request, value, size);
}

// In the order that convention.h gives.
static void put_hidden_arguments(message *request, const split_launch *launch,
                                 const staging *stages)
{
    const nd_range *whole = &launch->shape.whole;
    cl_ulong8 sizes = {{whole->global[0], whole->global[1], whole->global[2], 1, whole->offset[0],
                        whole->offset[1], whole->offset[2], 0}};
    put_value(request, &sizes, sizeof sizes);

    range_report report = {0};
    for (size_t i = 0; i < launch->argument_count; i++) {
        const kernel_argument *argument = &launch->arguments[i];
        report.buffer_sizes[i] = argument->buffer ? (cl_long)argument->buffer->size : 0;
        if (launch->declared[i].unit == UNIT_ALL)
            continue;
        size_t origin = is_staged(argument) ? stages->plans[stages->plan_of[i]].origin : 0;
        cl_long first = (cl_long)origin / launch->declared[i].element_size;
        put_value(request, &first, sizeof first);
    }
    if (launch->command->kernel->split->is_checked) {
        put_number(request, ARGUMENT_REPORT);
        PUT(request, report);
    }
}

cl_int send_chunk(runner *target)
{
    const split_launch *launch = target->launch;
    cl_kernel kernel = launch->command->kernel;
    staging stages;
    plan_stages(&stages, launch, target->slabs);

    message request = begin_request(target->device, OP_RUN_CHUNK, &target->listener);
    put_number(&request, launch->command->queue->id);
    put_number(&request, launch->id);
    put_number(&request, stages.count);
    for (size_t i = 0; i < stages.count; i++) {
        stage_plan plan = stages.plans[i];
        if (plan.bytes.end - plan.origin >
            device_number(target->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
            message_free(&request);
            return CL_MEM_OBJECT_ALLOCATION_FAILURE;
        }
        PUT(&request, plan);
        target->running.bytes_staged += range_size(plan.bytes);
        target->keeps_stages |= plan.is_kept;
    }

    nd_range grid = chunk_range(&launch->shape.whole, target->slabs);
    PUT(&request, target->running.predicted);
    put_number(&request, kernel->id);
    PUT(&request, grid);
    put_number(&request,
               launch->argument_count + 1 + kernel->split->range_count + kernel->split->is_checked);
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (is_staged(&launch->arguments[i])) {
            put_number(&request, ARGUMENT_STAGE);
            put_number(&request, stages.plan_of[i]);
        } else {
            put_argument(&request, &launch->arguments[i], target->device);
        }
    }
    put_hidden_arguments(&request, launch, &stages);
    send_request(target->device->node, &request);
    return CL_SUCCESS;
}
