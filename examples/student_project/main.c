#include <oclab/opencl.h>

#include "squares.cl.h"

static const oclab_program program = {
    .name = "squares",
    .summary = "square some numbers on an OpenCL device",
    .example = "squares --profile",
    .options = {oclab_opencl_options},
};

int main(int argc, char **argv)
{
    oclab_parse(&program, argc, argv);
    oclab_runtime cl = oclab_open();
    cl_kernel square = oclab_kernel(&cl, &squares_cl, "square");

    cl_int numbers[] = {1, 2, 3, 4, 5};
    size_t count = sizeof numbers / sizeof *numbers;
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, &status);
    OCLAB_CHECK(status);

    OCLAB_CHECK(clSetKernelArg(square, 0, sizeof buffer, &buffer));
    OCLAB_CHECK(clEnqueueNDRangeKernel(cl.queue, square, 1, NULL, &count, NULL, 0, NULL,
                                       oclab_profile(&cl)));
    OCLAB_CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL,
                                    oclab_profile(&cl)));
    for (size_t i = 0; i < count; i++)
        printf("%d\n", numbers[i]);

    OCLAB_CHECK(clReleaseMemObject(buffer));
    OCLAB_CHECK(clReleaseKernel(square));
    oclab_close(&cl);
    return 0;
}
