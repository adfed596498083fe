// Kernels and their arguments.
#include "node.h"

#include <string.h>

static kernel_limits limits_of(cl_kernel kernel, cl_device_id target)
{
    kernel_limits limits = {0};
#define ASK(query, field)                                                                          \
    clGetKernelWorkGroupInfo(kernel, target, query, sizeof limits.field, &limits.field, NULL)
    ASK(CL_KERNEL_WORK_GROUP_SIZE, group_size);
    ASK(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required_group);
    ASK(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, preferred_multiple);
    ASK(CL_KERNEL_LOCAL_MEM_SIZE, local_bytes);
    ASK(CL_KERNEL_PRIVATE_MEM_SIZE, private_bytes);
    return limits;
}

// A binary need not describe its parameters, but only pointers accept NULL, and only local ones
// accept any size.
static parameter_traits probe_parameter(cl_kernel kernel, cl_uint index)
{
    if (clSetKernelArg(kernel, index, 3 * sizeof(cl_mem), NULL) == CL_SUCCESS)
        return (parameter_traits){ARGUMENT_LOCAL, false};
    if (clSetKernelArg(kernel, index, sizeof(cl_mem), NULL) == CL_SUCCESS)
        return (parameter_traits){ARGUMENT_BUFFER, false};
    return (parameter_traits){ARGUMENT_VALUE, false};
}

static parameter_traits traits_of(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    char type[sizeof "sampler_t"] = "";
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) != CL_SUCCESS)
        return probe_parameter(kernel, index);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                       NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);

    if (access != CL_KERNEL_ARG_ACCESS_NONE || strncmp(type, "sampler_t", sizeof type) == 0)
        return (parameter_traits){ARGUMENT_IMAGE, false};
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return (parameter_traits){ARGUMENT_LOCAL, false};
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return (parameter_traits){ARGUMENT_VALUE, false};
    return (parameter_traits){ARGUMENT_BUFFER, space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                                                   (qualifiers & CL_KERNEL_ARG_TYPE_CONST)};
}

void create_kernel(request *asked)
{
    size_t id = take_number(&asked->body);
    cl_program program = find_object(asked->device, take_number(&asked->body));
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, take_blob(&asked->body).bytes, &status);
    store_object(asked->device, id, KERNEL, kernel);

    message answer = begin_reply(asked, status);
    if (kernel) {
        kernel_limits limits = limits_of(kernel, asked->device->id);
        PUT(&answer, limits);
        cl_uint count = 0;
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
        put_number(&answer, count);
        for (cl_uint i = 0; i < count; i++) {
            parameter_traits traits = traits_of(kernel, i);
            PUT(&answer, traits);
        }
    }
    link_send(APPLICATION_RANK, &answer);
}

void send_kernel_info(request *asked)
{
    cl_kernel kernel = find_object(asked->device, take_number(&asked->body));
    cl_uint query = (cl_uint)take_number(&asked->body);
    static char value[1 << 16];
    size_t size = 0;
    cl_int status = asked->operation == OP_KERNEL_INFO
                        ? clGetKernelInfo(kernel, query, sizeof value, value, &size)
                        : clGetKernelArgInfo(kernel, (cl_uint)take_number(&asked->body), query,
                                             sizeof value, value, &size);
    reply_with(asked, status, value, status == CL_SUCCESS ? size : 0);
}

cl_int set_argument(request *asked, cl_kernel kernel, cl_uint index, argument_kind kind)
{
    if (kind == ARGUMENT_LOCAL)
        return clSetKernelArg(kernel, index, take_number(&asked->body), NULL);
    if (kind == ARGUMENT_VALUE) {
        blob value = take_blob(&asked->body);
        return clSetKernelArg(kernel, index, value.size, value.bytes);
    }
    buffer_view view;
    TAKE(&asked->body, view);
    cl_int status = CL_SUCCESS;
    cl_mem buffer = find_view(asked->device, view, &status);
    return status ? status : clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

void try_argument(request *asked)
{
    cl_kernel kernel = find_object(asked->device, take_number(&asked->body));
    cl_uint index = (cl_uint)take_number(&asked->body);
    reply(asked, set_argument(asked, kernel, index, ARGUMENT_VALUE));
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, const nd_range *grid,
                     cl_event *event)
{
    return clEnqueueNDRangeKernel(queue, kernel, (cl_uint)grid->dimensions, grid->offset,
                                  grid->global, grid->local[0] ? grid->local : NULL, 0, NULL,
                                  event);
}
