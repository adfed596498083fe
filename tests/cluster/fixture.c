#include "fixture.h"

cl_platform_id platform;
cl_uint device_count;
cl_device_id devices[MAX_DEVICES];
cl_context context;
cl_command_queue queues[MAX_DEVICES];

int open_fixture(void **state)
{
    (void)state;
    OCLAB_CHECK(clGetPlatformIDs(1, &platform, NULL));
    OCLAB_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &device_count));
    cl_int status;
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);
    OCLAB_CHECK(status);
    for (size_t i = 0; i < device_count; i++)
        queues[i] = new_queue(i, CL_QUEUE_PROFILING_ENABLE);
    return 0;
}

int close_fixture(void **state)
{
    (void)state;
    for (size_t i = 0; i < device_count; i++)
        OCLAB_CHECK(clReleaseCommandQueue(queues[i]));
    return clReleaseContext(context);
}

cl_command_queue queue_on(size_t device)
{
    return queues[device % device_count];
}

cl_command_queue new_queue(size_t device, cl_command_queue_properties properties)
{
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueue(context, devices[device % device_count], properties, &status);
    OK(status);
    return queue;
}

cl_mem new_buffer(cl_mem_flags flags, size_t size, const void *contents)
{
    if (contents && !(flags & CL_MEM_USE_HOST_PTR))
        flags |= CL_MEM_COPY_HOST_PTR;
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, flags, size, (void *)contents, &status);
    OK(status);
    return buffer;
}

cl_program new_program(const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    OK(status);
    return program;
}

cl_program rebuilt_from_binaries(cl_program built)
{
    size_t sizes[MAX_DEVICES];
    unsigned char *binaries[MAX_DEVICES];
    OK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    for (size_t i = 0; i < device_count; i++)
        binaries[i] = oclab_allocate(sizes[i], 1);
    OK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    clReleaseProgram(built);

    cl_program program = clCreateProgramWithBinary(context, device_count, devices, sizes,
                                                   (const unsigned char **)binaries, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    for (size_t i = 0; i < device_count; i++)
        free(binaries[i]);
    return program;
}

const char *build_log(cl_program program)
{
    static char log[1 << 16];
    OK(clGetProgramBuildInfo(program, devices[device_count - 1], CL_PROGRAM_BUILD_LOG, sizeof log,
                             log, NULL));
    return log;
}

cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    OK(status);
    return kernel;
}

cl_kernel new_kernel(const char *source, const char *options, const char *name)
{
    cl_program program = new_program(source);
    if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", build_log(program));
    cl_kernel kernel = kernel_of(program, name);
    OK(clReleaseProgram(program));
    return kernel;
}

cl_kernel new_adder(void)
{
    return new_kernel("kernel void add(global uchar *bytes, uchar amount)"
                      "{ bytes[get_global_id(0)] += amount; }",
                      NULL, "add");
}

void enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, cl_uchar amount,
                 cl_event after, cl_event *event)
{
    size_t size, one = 1; // PoCL would compile the kernel again for each size of work-group
    OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    SET(add, 0, buffer);
    SET(add, 1, amount);
    OK(clEnqueueNDRangeKernel(queue, add, 1, NULL, &size, &one, after != NULL,
                              after ? &after : NULL, event));
}

void fill_randomly(oclab_random *random, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)oclab_random_next(random);
}

void assert_holds(cl_command_queue queue, cl_mem buffer, const void *expected, size_t size)
{
    void *actual = oclab_allocate(size, 1);
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, actual, NO_EVENTS));
    assert_memory_equal(actual, expected, size);
    free(actual);
}
