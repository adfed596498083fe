#include "private.h"

oclab_given_options oclab_given;

static void list_devices(void)
{
    oclab_device_print_all();
    exit(EXIT_SUCCESS);
}

const oclab_option oclab_opencl_options[] = {
    {"list-devices", NULL, "list the OpenCL devices and exit", .action = list_devices},
    {"device", "DEVICE",
     "a number from that list, cpu, gpu, or part of a name (default: $OCLAB_DEVICE, else the "
     "first GPU, else the first device)",
     .value = &oclab_given.device},
    {"kernel", "FILE", "build FILE instead of the embedded kernel source",
     .value = &oclab_given.kernel_file},
    {"profile", NULL, "print the device and its build, transfer and kernel times on stderr",
     .flag = &oclab_given.profile},
    {0},
};

bool oclab_device_requested(void)
{
    return oclab_given.device || oclab_given.kernel_file;
}

// Lets one machine run the code meant for another: the GPU's on a CPU, say.
static bool overridden(const char *variable, const char *no, const char *yes, bool actual)
{
    const char *value = getenv(variable);
    if (!value || !*value)
        return actual;
    return oclab_choose(variable, value, (const char *[]){no, yes, NULL}) == 1;
}

static bool device_has_doubles(cl_device_id device)
{
    cl_device_fp_config config = 0; // a driver without doubles may refuse the question
    clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, NULL);
    return config != 0;
}

oclab_runtime oclab_open(void)
{
    double start = oclab_now();
    oclab_runtime cl = {.state = oclab_allocate(1, sizeof *cl.state)};

    const char *choice = oclab_given.device ? oclab_given.device : getenv("OCLAB_DEVICE");
    oclab_hint_device = cl.device = oclab_device_choose(choice);
    cl.device_name = cl.state->device_name = oclab_device_name(cl.device);
    cl.is_cpu =
        overridden("OCLAB_TUNE_FOR", "gpu", "cpu", oclab_device_is(cl.device, CL_DEVICE_TYPE_CPU));
    cl.has_doubles = device_has_doubles(cl.device) && overridden("OCLAB_DOUBLES", "0", "1", true);

    cl_int status;
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
    OCLAB_CHECK(status);
    cl.queue = oclab_queue(&cl);

    cl.state->open_seconds = oclab_since(start);
    return cl;
}

size_t oclab_int_lanes(const oclab_runtime *cl)
{
    cl_uint width;
    OCLAB_CHECK(
        clGetDeviceInfo(cl->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, sizeof width, &width, NULL));
    if (!cl->is_cpu)
        return 1;
    return width >= 16 ? 16 : 8;
}

cl_command_queue oclab_queue(const oclab_runtime *cl)
{
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &status);
    OCLAB_CHECK(status);
    return queue;
}

void oclab_close(oclab_runtime *cl)
{
    OCLAB_CHECK(clFinish(cl->queue));
    if (oclab_profiling())
        oclab_profile_report(cl);

    if (cl->state->program)
        OCLAB_CHECK(clReleaseProgram(cl->state->program));
    OCLAB_CHECK(clReleaseCommandQueue(cl->queue));
    OCLAB_CHECK(clReleaseContext(cl->context));
    free(cl->state->device_name);
    free(cl->state);
    *cl = (oclab_runtime){0};
}
