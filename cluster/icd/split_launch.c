// Enqueueing a launch of a kernel with a __distributed parameter.
#include "split_launch.h"

#include <string.h>

enum { LARGEST_CHOSEN_GROUP = 256, GROUPS_WANTED = 1024 };

static schedule_policy policy_of(cl_command_queue queue)
{
    const char *chosen = getenv(SCHEDULE_VARIABLE);
    if (queue->properties & (CL_QUEUE_SCHEDULE_STATIC_OCLAB | CL_QUEUE_SCHEDULE_DYNAMIC_OCLAB))
        return queue->properties & CL_QUEUE_SCHEDULE_STATIC_OCLAB ? STATIC : DYNAMIC;
    if (!chosen || strcmp(chosen, "adaptive") == 0)
        return ADAPTIVE;
    return strcmp(chosen, "static") == 0 ? STATIC : DYNAMIC;
}

static access_mode use_of(cl_kernel kernel, size_t parameter)
{
    char role = kernel->split->roles[parameter];
    return role == ROLE_READS_ALL || role == ROLE_READS_RANGE
               ? READS
               : mode_of(&kernel->arguments[parameter]);
}

// An ordinary buffer has one current copy, so only one device can write it.
static bool writes_ordinary_buffer(cl_kernel kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].buffer && !is_staged(&kernel->arguments[i]) &&
            use_of(kernel, i) != READS)
            return true;
    return false;
}

// All devices must agree on the work-groups, so none of them may choose. The choice doesn't depend
// on how many there are, which keeps a kernel's results the same on any number.
static void choose_groups(nd_range *whole, cl_kernel kernel, const cl_device_id *devices,
                          size_t count)
{
    size_t size = LARGEST_CHOSEN_GROUP;
    double items = (double)whole->global[0] * (double)whole->global[1] * (double)whole->global[2];
    while (size > 1 && items < (double)(size * GROUPS_WANTED))
        size /= 2;
    for (size_t i = 0; i < count; i++) {
        const kernel_limits *limits = limits_on(kernel, devices[i]);
        if (limits && limits->group_size < size)
            size = limits->group_size;
    }
    while (whole->global[0] % size != 0)
        size--;
    whole->local[0] = size;
}

static split_launch *new_split_launch(command *made, nd_range whole)
{
    static size_t last_id;
    cl_context context = made->queue->context;
    split_launch *launch = oclab_allocate(1, sizeof *launch);
    launch->command = made;
    launch->id = ++last_id;
    launch->shape.whole = whole;
    launch->shape.part_count = part_count(context);
    launch->plan = (schedule){policy_of(made->queue), &launch->shape,
                              .workers = oclab_allocate(made->device_count, sizeof(worker)),
                              .worker_count = made->device_count};
    launch->runners = oclab_allocate(made->device_count, sizeof *launch->runners);
    for (size_t i = 0; i < made->device_count; i++)
        launch->runners[i] =
            (runner){.launch = launch,
                     .device = made->devices[i],
                     .index_in_context = index_in_context(context, made->devices[i])};

    cl_kernel kernel = made->kernel;
    launch->argument_count = kernel->argument_count;
    launch->arguments = oclab_allocate(kernel->argument_count, sizeof *launch->arguments);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        kernel_argument argument = kernel->arguments[i];
        if (argument.value)
            argument.value =
                memcpy(oclab_allocate(argument.size, 1), argument.value, argument.size);
        if (argument.buffer)
            add_access(made, argument.buffer, 0, argument.buffer->size, use_of(kernel, i));
        launch->arguments[i] = argument;
    }
    return launch;
}

void free_split_launch(split_launch *launch)
{
    if (!launch)
        return;
    for (size_t i = 0; i < launch->argument_count; i++)
        free(launch->arguments[i].value);
    free(launch->arguments);
    free(launch->runners);
    free(launch->plan.workers);
    message_free(&launch->asked_values);
    free(launch);
}

cl_int enqueue_split_launch(enqueue_call call, cl_command_type type, cl_kernel kernel,
                            nd_range whole)
{
    cl_command_queue queue = call.queue;
    cl_int status = check_arguments(kernel);
    if (status != CL_SUCCESS)
        return status;
    bool spans = queue->properties & CL_QUEUE_SPAN_CONTEXT_OCLAB;
    if (spans && writes_ordinary_buffer(kernel)) {
        history_of(kernel)->why_unsplit = "it may write a buffer that is not distributed";
        spans = false;
    }
    const cl_device_id *devices = spans ? queue->context->devices : &queue->device;
    size_t count = spans ? queue->context->device_count : 1;

    const kernel_limits *limits = limits_on(kernel, queue->device);
    if (whole.local[0] == 0 && limits && limits->required_group[0] == 0)
        choose_groups(&whole, kernel, devices, count);
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = check_launch_on(devices[i], kernel, &whole);
    if (status != CL_SUCCESS)
        return status;

    command *made = new_command(call, type);
    made->kernel = retain(kernel);
    made->devices = devices;
    made->device_count = count;
    made->split = new_split_launch(made, whole);
    made->run = run_split_launch;
    return submit(made, call);
}
