// Preloaded, it gives the OpenCL driver the fault that DRIVER_FAULT names. It can refuse to build,
// or cut long loops short. At a launch it can crash, hang, or stay idle and report success.
//
// A process adds its id to the file LAUNCHERS when it launches a kernel, or is refused one.
// The clock runs fast, so that a program soon finds its work long enough to be worth a device.
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int clock_gettime(clockid_t clock, struct timespec *time)
{
    int status = (int)syscall(SYS_clock_gettime, clock, time);
    if (status == 0 && clock == CLOCK_MONOTONIC) // a millisecond becomes a second
        *time = (struct timespec){time->tv_sec * 1000 + time->tv_nsec / 1000000,
                                  time->tv_nsec % 1000000 * 1000};
    return status;
}

static bool has_fault(const char *name)
{
    const char *fault = getenv("DRIVER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void note_launcher(void)
{
    const char *path = getenv("LAUNCHERS");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        abort();
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    __typeof__(clCreateProgramWithSource) *create;
    *(void **)&create = dlsym(RTLD_NEXT, "clCreateProgramWithSource");
    if (!has_fault("cut"))
        return create(context, count, strings, lengths, errcode_ret);

    // This ends any loop whose counter is named `block`, after 1,000 passes.
    const char *parts[] = {"constant uint block = 0;\n"
                           "#define for(...) for (__VA_ARGS__) if (block == 1000) break; else\n",
                           strings[0]};
    return create(context, 2, parts, NULL, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    if (has_fault("refuse")) {
        note_launcher();
        return CL_BUILD_PROGRAM_FAILURE;
    }
    __typeof__(clBuildProgram) *build;
    *(void **)&build = dlsym(RTLD_NEXT, "clBuildProgram");
    return build(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    note_launcher();
    if (has_fault("crash"))
        abort();
    while (has_fault("hang"))
        pause();
    if (has_fault("idle"))
        return clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event);

    __typeof__(clEnqueueNDRangeKernel) *launch;
    *(void **)&launch = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    return launch(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                  local_work_size, num_events_in_wait_list, event_wait_list, event);
}
