// misuse MISTAKE: makes one of the mistakes that beginners make, so tests can read the message.
#include <oclab/opencl.h>

static const oclab_source source = {.path = "misuse.cl", .text = "kernel void idle(int number) {}"};

enum { ARGUMENT_SIZE, ARGUMENT_INDEX, UNSET_ARGUMENT, WORK_GROUP, BUFFER };
static const char *const mistakes[] = {"argument-size", "argument-index", "unset-argument",
                                       "work-group",    "buffer",         NULL};

int main(int argc, char **argv)
{
    int mistake = oclab_choose("the mistake", argv[argc - 1], mistakes);
    oclab_runtime cl = oclab_open();
    cl_kernel idle = oclab_kernel(&cl, &source, "idle");

    cl_long number = 0;
    size_t size = mistake == ARGUMENT_SIZE ? sizeof(cl_long) : sizeof(cl_int);
    if (mistake != UNSET_ARGUMENT)
        OCLAB_CHECK(clSetKernelArg(idle, mistake == ARGUMENT_INDEX, size, &number));

    size_t global = 10;
    size_t local = mistake == WORK_GROUP ? 3 : 1;
    OCLAB_CHECK(clEnqueueNDRangeKernel(cl.queue, idle, 1, NULL, &global, &local, 0, NULL, NULL));

    cl_int status;
    clCreateBuffer(cl.context, CL_MEM_READ_WRITE, SIZE_MAX / 2, NULL, &status);
    OCLAB_CHECK(status);
    return 0;
}
