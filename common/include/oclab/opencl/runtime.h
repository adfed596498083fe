// Choosing a device and opening a context and a queue on it.
#ifndef OCLAB_OPENCL_RUNTIME_H
#define OCLAB_OPENCL_RUNTIME_H

#include <CL/cl.h>
#include <oclab/cli.h>

// --list-devices, --device, --kernel and --profile.
extern const oclab_option oclab_opencl_options[];

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; // in order, with profiling on
    const char *device_name;
    bool is_cpu;      // kernels see it as the macro OCLAB_CPU, 1 or 0
    bool has_doubles; // and this as OCLAB_DOUBLES
    struct oclab_private *state;
} oclab_runtime;

// For a program that can do without OpenCL: whether there is any device to open.
bool oclab_has_device(void);

// Whether --device or --kernel was given, which asks for OpenCL.
bool oclab_device_requested(void);

// Opens the device named by --device, else by OCLAB_DEVICE, else the first GPU, else the first.
oclab_runtime oclab_open(void);

// How many ints a work-item should take at once: 8 or 16 on a CPU, to fill its vector registers,
// and 1 on a GPU, which runs work-items side by side instead.
size_t oclab_int_lanes(const oclab_runtime *cl);

// Another in-order queue, for commands that may overlap with those of other queues.
// Release it with clReleaseCommandQueue().
cl_command_queue oclab_queue(const oclab_runtime *cl);

// Waits for the queue, prints the --profile report and releases what oclab_open() made.
void oclab_close(oclab_runtime *cl);

#endif
