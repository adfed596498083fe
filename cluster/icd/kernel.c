// Kernels. Their arguments stay here until a launch takes them along.
#include "distributed.h"

#include <string.h>

const kernel_limits *limits_on(cl_kernel kernel, cl_device_id device)
{
    const program_build *build = build_for(kernel->program, device);
    const kernel_limits *limits = build ? &kernel->limits[build - kernel->program->builds] : NULL;
    return limits && limits->group_size > 0 ? limits : NULL;
}

static void destroy_kernel(void *self)
{
    cl_kernel kernel = self;
    cl_program program = kernel->program;
    for (size_t i = 0; i < program->device_count; i++)
        if (limits_on(kernel, program->builds[i].device))
            release_on(program->builds[i].device, kernel->id);
    free_id(kernel->id);
    for (size_t i = 0; i < kernel->argument_count; i++)
        free(kernel->arguments[i].value);
    free(kernel->arguments);
    free_split_kernel(kernel->split);
    free(kernel->limits);
    free(kernel->name);
    program->kernel_count--;
    release(program);
}

static cl_int take_parameters(cl_kernel kernel, cl_device_id device, message *reply)
{
    size_t count = take_number(reply);
    bool is_first = !kernel->informant;
    if (is_first) {
        kernel->informant = device;
        kernel->argument_count = count;
        kernel->arguments = oclab_allocate(count, sizeof *kernel->arguments);
    }
    if (count != kernel->argument_count)
        return CL_INVALID_KERNEL_DEFINITION;
    for (size_t i = 0; i < count; i++) {
        parameter_traits traits, *known = &kernel->arguments[i].traits;
        TAKE(reply, traits);
        if (!is_first && traits.kind != known->kind)
            return CL_INVALID_KERNEL_DEFINITION;
        *known =
            (parameter_traits){traits.kind, traits.read_only && (is_first || known->read_only)};
    }
    return CL_SUCCESS;
}

static cl_int ask_devices(cl_kernel kernel)
{
    cl_program program = kernel->program;
    answer *answers = oclab_allocate(program->device_count, sizeof *answers);
    for (size_t i = 0; i < program->device_count; i++) {
        cl_device_id device = program->builds[i].device;
        if (!is_executable(&program->builds[i]))
            continue;
        message request = begin_request(device, OP_CREATE_KERNEL, expect(&answers[i]));
        put_number(&request, kernel->id);
        put_number(&request, program->id);
        put_text(&request, kernel->name);
        send_request(device->node, &request);
    }

    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < program->device_count; i++) {
        if (!answers[i].listener.hear)
            continue;
        cl_int created = await_answer(&answers[i]);
        if (created == CL_SUCCESS) {
            TAKE(&answers[i].reply, kernel->limits[i]);
            created = take_parameters(kernel, program->builds[i].device, &answers[i].reply);
        }
        status = status ? status : created;
        message_free(&answers[i].reply);
    }
    free(answers);
    return status;
}

cl_kernel create_on_devices(cl_program program, const char *name, size_t length, cl_int *status)
{
    cl_kernel kernel = new_object(sizeof *kernel, KERNEL, destroy_kernel);
    kernel->program = retain(program);
    program->kernel_count++;
    kernel->id = new_id();
    kernel->name = oclab_format("%.*s", (int)length, name);
    kernel->limits = oclab_allocate(program->device_count, sizeof *kernel->limits);
    *status = ask_devices(kernel);
    if (*status == CL_SUCCESS)
        return kernel;
    release(kernel);
    return NULL;
}

static cl_kernel create_kernel(cl_program program, const char *name, size_t length, cl_int *status)
{
    cl_kernel kernel = create_on_devices(program, name, length, status);
    if (!kernel || (*status = find_range_kernel(kernel)) == CL_SUCCESS)
        return kernel;
    release(kernel);
    return NULL;
}

static cl_int check_program(cl_program program)
{
    if (!is(program, PROGRAM))
        return CL_INVALID_PROGRAM;
    return first_executable(program) ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status_out)
{
    LOCKED;
    cl_int status = check_program(program);
    if (status != CL_SUCCESS || !name)
        return with_status(NULL, status ? status : CL_INVALID_VALUE, status_out);
    cl_kernel kernel = create_kernel(program, name, strlen(name), &status);
    return with_status(kernel, status, status_out);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                cl_uint *count_out)
{
    LOCKED;
    cl_int status = check_program(program);
    if (status != CL_SUCCESS)
        return status;
    size_t count = count_kernels(first_executable(program));
    if (kernels && capacity < count)
        return CL_INVALID_VALUE;
    if (count_out)
        *count_out = (cl_uint)count;

    const char *name = first_executable(program)->kernel_names;
    for (size_t made = 0; kernels && made < count; made++) {
        size_t length = strcspn(name, ";");
        kernels[made] = create_kernel(program, name, length, &status);
        if (status != CL_SUCCESS) {
            while (made > 0)
                release(kernels[--made]);
            break;
        }
        name += length + 1;
    }
    return status;
}

// Only the device's compiler knows how large a type is, so it judges each new size.
static cl_int try_value(cl_kernel kernel, cl_uint index, const void *value, size_t size)
{
    if (size == 0 || size > device_number(kernel->informant, CL_DEVICE_MAX_PARAMETER_SIZE))
        return CL_INVALID_ARG_SIZE;
    answer verdict;
    message request = begin_request(kernel->informant, OP_TRY_ARGUMENT, expect(&verdict));
    put_number(&request, kernel->id);
    put_number(&request, index);
    put_blob(&request, value, size);
    ask(kernel->informant, &request, &verdict);
    message_free(&verdict.reply);
    return verdict.status;
}

static cl_int set_value(cl_kernel kernel, cl_uint index, const void *value, size_t size)
{
    kernel_argument *argument = &kernel->arguments[index];
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (!argument->value || size != argument->size) {
        cl_int status = try_value(kernel, index, value, size);
        if (status != CL_SUCCESS)
            return status;
        free(argument->value);
        argument->value = oclab_allocate(size, 1);
    }
    memcpy(argument->value, value, size);
    return CL_SUCCESS;
}

bool may_take(cl_kernel kernel, size_t index, cl_mem buffer)
{
    return is_live_buffer(buffer) && buffer->context == kernel->program->context &&
           (!is_distributed(buffer) ||
            (kernel->split && is_distributed_role(kernel->split->roles[index])));
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, const cl_mem *value, size_t size)
{
    if (size != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    cl_mem buffer = value ? *value : NULL;
    if (buffer && !may_take(kernel, index, buffer))
        return CL_INVALID_MEM_OBJECT;
    kernel->arguments[index].buffer = buffer;
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    LOCKED;
    if (!is(kernel, KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->argument_count)
        return CL_INVALID_ARG_INDEX;

    kernel_argument *argument = &kernel->arguments[index];
    cl_int status = CL_INVALID_ARG_VALUE; // there can be no image or sampler to pass
    if (argument->traits.kind == ARGUMENT_VALUE)
        status = set_value(kernel, index, value, size);
    else if (argument->traits.kind == ARGUMENT_BUFFER)
        status = set_buffer(kernel, index, value, size);
    else if (argument->traits.kind == ARGUMENT_LOCAL && !value)
        status = size > 0 ? CL_SUCCESS : CL_INVALID_ARG_SIZE;

    if (status == CL_SUCCESS) {
        argument->is_set = true;
        argument->size = size;
    }
    return status;
}

static cl_int give_remote(info_out out, cl_kernel kernel, operation wanted, cl_uint query,
                          cl_uint index)
{
    answer fetched;
    message request = begin_request(kernel->informant, wanted, expect(&fetched));
    put_number(&request, kernel->id);
    put_number(&request, query);
    put_number(&request, index);
    cl_int status = ask(kernel->informant, &request, &fetched);
    blob value = take_blob(&fetched.reply);
    if (status == CL_SUCCESS)
        status = give_bytes(out, value.bytes, value.size);
    message_free(&fetched.reply);
    return status;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info query, size_t capacity, void *value,
                       size_t *size)
{
    LOCKED;
    info_out out = {capacity, value, size};
    if (!is(kernel, KERNEL))
        return CL_INVALID_KERNEL;
    switch (query) {
    case CL_KERNEL_FUNCTION_NAME:
        return give_text(out, kernel->name);
    case CL_KERNEL_NUM_ARGS:
        return GIVE(out, cl_uint, (cl_uint)kernel->argument_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return GIVE(out, cl_uint, kernel->base.references);
    case CL_KERNEL_CONTEXT:
        return GIVE(out, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return GIVE(out, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return give_remote(out, kernel, OP_KERNEL_INFO, query, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info query,
                          size_t capacity, void *value, size_t *size)
{
    LOCKED;
    if (!is(kernel, KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->argument_count)
        return CL_INVALID_ARG_INDEX;
    return give_remote((info_out){capacity, value, size}, kernel, OP_ARGUMENT_INFO, query, index);
}

cl_ulong local_bytes_needed(cl_kernel kernel, const kernel_limits *limits)
{
    cl_ulong total = limits->local_bytes;
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].traits.kind == ARGUMENT_LOCAL &&
            __builtin_add_overflow(total, kernel->arguments[i].size, &total))
            return CL_ULONG_MAX;
    return total;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info query, size_t capacity, void *value,
                                size_t *size)
{
    LOCKED;
    info_out out = {capacity, value, size};
    if (!is(kernel, KERNEL))
        return CL_INVALID_KERNEL;
    if (!device && kernel->program->device_count == 1)
        device = kernel->informant;
    const kernel_limits *limits = limits_on(kernel, device);
    if (!limits)
        return CL_INVALID_DEVICE;
    switch (query) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return GIVE(out, size_t, limits->group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return give_bytes(out, limits->required_group, sizeof limits->required_group);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return GIVE(out, size_t, limits->preferred_multiple);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return GIVE(out, cl_ulong, local_bytes_needed(kernel, limits));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return GIVE(out, cl_ulong, limits->private_bytes);
    default:
        return CL_INVALID_VALUE;
    }
}
