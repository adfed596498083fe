// Each wrong or unsupported call gets the error that the OpenCL 1.2 specification names.
#include "fixture.h"

static char bytes[1024];

static cl_mem part_of(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size, cl_int *status)
{
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, size}, status);
}

TEST(wrong_buffers)
{
    cl_mem buffer = new_buffer(CL_MEM_READ_ONLY, sizeof bytes, NULL);
    MAKES_NOTHING(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, NULL, &status));
    MAKES_NOTHING(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, SIZE_MAX, NULL, &status));
    MAKES_NOTHING(CL_INVALID_HOST_PTR, clCreateBuffer(context, 0, 1, bytes, &status));
    MAKES_NOTHING(CL_INVALID_VALUE,
                  clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 1, NULL, &status));
    MAKES_NOTHING(CL_MISALIGNED_SUB_BUFFER_OFFSET, part_of(buffer, 0, 1, 1, &status));
    MAKES_NOTHING(CL_INVALID_VALUE, part_of(buffer, 0, 512, SIZE_MAX, &status));
    MAKES_NOTHING(CL_INVALID_VALUE, part_of(buffer, CL_MEM_READ_WRITE, 0, 1, &status));
    clReleaseMemObject(buffer);
}

TEST(wrong_transfers)
{
    cl_command_queue queue = queues[0];
    cl_mem buffer = new_buffer(CL_MEM_HOST_WRITE_ONLY, sizeof bytes, NULL);
    const size_t zero[3] = {0}, huge[] = {1, SIZE_MAX / 2, 4};
    GIVES(CL_INVALID_OPERATION, clEnqueueReadBuffer(queue, buffer, 1, 0, 1, bytes, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueWriteBuffer(queue, buffer, 1, 1, 1024, bytes, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueWriteBuffer(queue, buffer, 1, 2, SIZE_MAX, bytes, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueWriteBuffer(queue, buffer, 1, 0, 1, NULL, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueWriteBufferRect(queue, buffer, 1, zero, zero, huge, 0, 0, 0, 0,
                                                     bytes, NO_EVENTS));
    GIVES(CL_INVALID_MEM_OBJECT,
          clEnqueueWriteBuffer(queue, (cl_mem)context, 1, 0, 1, bytes, NO_EVENTS));
    GIVES(CL_INVALID_EVENT_WAIT_LIST,
          clEnqueueWriteBuffer(queue, buffer, 1, 0, 1, bytes, 1, NULL, NULL));
    GIVES(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, buffer, buffer, 0, 9, 10, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, bytes, 3, 0, 3, NO_EVENTS));
    GIVES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, bytes, NO_EVENTS));

    cl_context other = clCreateContext(NULL, 1, devices, NULL, NULL, NULL);
    cl_mem foreign = clCreateBuffer(other, 0, 1, NULL, NULL);
    GIVES(CL_INVALID_CONTEXT, clEnqueueCopyBuffer(queue, foreign, buffer, 0, 0, 1, NO_EVENTS));
    clReleaseMemObject(foreign), clReleaseMemObject(buffer);
    clReleaseContext(other);
}

static cl_int launch(cl_kernel kernel, cl_uint dimensions, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(queues[0], kernel, dimensions, NULL, &global, &local, NO_EVENTS);
}

TEST(wrong_launches)
{
    cl_kernel kernel =
        new_kernel("kernel void k(global int *a, local int *b, int c) { *a = c; }", NULL, "k");
    cl_mem buffer = new_buffer(0, sizeof bytes, NULL);
    GIVES(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 4, bytes));
    GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, bytes));
    GIVES(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &(size_t){12345}));
    GIVES(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 4, bytes));
    GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 2, 8, bytes));
    SET(kernel, 0, buffer);
    OK(clSetKernelArg(kernel, 2, 4, bytes));
    GIVES(CL_INVALID_KERNEL_ARGS, launch(kernel, 1, 1, 1));
    OK(clSetKernelArg(kernel, 1, 1 << 30, NULL));
    GIVES(CL_OUT_OF_RESOURCES, launch(kernel, 1, 1, 1));
    OK(clSetKernelArg(kernel, 1, 4, NULL));
    GIVES(CL_INVALID_WORK_DIMENSION, launch(kernel, 4, 1, 1));
    GIVES(CL_INVALID_GLOBAL_WORK_SIZE, launch(kernel, 1, 0, 1));
    GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 1, 10, 3));
    GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, 1, 1 << 20, 1 << 20));
    clReleaseMemObject(buffer);
    GIVES(CL_INVALID_MEM_OBJECT, launch(kernel, 1, 1, 1));
    clReleaseKernel(kernel);
}

TEST(what_is_not_offered)
{
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem buffer = new_buffer(0, sizeof bytes, NULL);
    const size_t zero[3] = {0}, one[] = {1, 1, 1};
    size_t pitch;
    cl_uint count = 1;
    MAKES_NOTHING(CL_INVALID_OPERATION, clCreateImage(context, 0, &format, &shape, NULL, &status));
    MAKES_NOTHING(CL_INVALID_OPERATION,
                  clCreateImage2D(context, 0, &format, 1, 1, 0, NULL, &status));
    MAKES_NOTHING(CL_INVALID_OPERATION,
                  clCreateImage3D(context, 0, &format, 1, 1, 2, 0, 0, NULL, &status));
    MAKES_NOTHING(CL_INVALID_OPERATION,
                  clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &status));
    MAKES_NOTHING(CL_INVALID_OPERATION, clEnqueueMapImage(queues[0], buffer, 1, CL_MAP_READ, zero,
                                                          one, &pitch, NULL, NO_EVENTS, &status));
    MAKES_NOTHING(CL_INVALID_VALUE,
                  clCreateProgramWithBuiltInKernels(context, 1, devices, "any", &status));
    GIVES(CL_INVALID_OPERATION,
          clEnqueueReadImage(queues[0], buffer, 1, zero, one, 0, 0, bytes, NO_EVENTS));
    GIVES(CL_INVALID_OPERATION,
          clEnqueueNativeKernel(queues[0], free, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    GIVES(CL_INVALID_MEM_OBJECT,
          clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof pitch, &pitch, NULL));
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    GIVES(CL_INVALID_VALUE, clCreateSubDevices(devices[0], equally, 0, NULL, &count));
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
    assert_int_equal(count, 0);
    clReleaseMemObject(buffer);
}

TEST(devices_are_chosen_by_node)
{
    cl_uint nodes, total = 0;
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NUM_NODES_OCLAB, sizeof nodes, &nodes, NULL));
    for (cl_uint node = 0; node < nodes; node++) {
        cl_device_id first = NULL;
        cl_uint count = 0, home;
        OK(clGetNodeDeviceIDsOCLAB(platform, node, CL_DEVICE_TYPE_ALL, 1, &first, &count));
        OK(clGetDeviceInfo(first, CL_DEVICE_NODE_OCLAB, sizeof home, &home, NULL));
        assert_int_equal(home, node);
        assert_ptr_equal(first, devices[total]);
        total += count;
    }
    assert_int_equal(total, device_count);
    GIVES(CL_INVALID_VALUE,
          clGetNodeDeviceIDsOCLAB(platform, nodes, CL_DEVICE_TYPE_ALL, 0, NULL, &total));
    GIVES(CL_DEVICE_NOT_FOUND,
          clGetNodeDeviceIDsOCLAB(platform, 0, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &total));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_buffers),
        cmocka_unit_test(wrong_transfers),
        cmocka_unit_test(wrong_launches),
        cmocka_unit_test(what_is_not_offered),
        cmocka_unit_test(devices_are_chosen_by_node),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
