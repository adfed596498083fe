// What the files of the OpenCL library share with each other.
#ifndef OCLAB_OPENCL_PRIVATE_H
#define OCLAB_OPENCL_PRIVATE_H

#include <oclab/opencl.h>

typedef struct {
    const char *device, *kernel_file;
    bool profile;
} oclab_given_options;
extern oclab_given_options oclab_given;

enum { OCLAB_PENDING_EVENTS = 256 };

typedef struct {
    double seconds;
    unsigned long long commands;
} oclab_total;

struct oclab_private {
    char *device_name;
    oclab_source source; // the last one built, and its program
    cl_program program;

    double open_seconds, build_seconds;
    oclab_total transfers, kernels;
    cl_event pending[OCLAB_PENDING_EVENTS]; // a ring of events not yet added to the totals
    size_t next_pending;
};

// device.c
cl_device_id oclab_device_choose(const char *choice);
void oclab_device_print_all(void);
char *oclab_device_name(cl_device_id device);
bool oclab_device_is(cl_device_id device, cl_device_type type);
bool oclab_device_is_pocl(cl_device_id device);

// hint.c. The device, once there is one, lets a hint quote its limits.
extern cl_device_id oclab_hint_device;
char *oclab_hint(cl_int status); // "\nhint: ...", or an empty string
char *oclab_cache_hint(void);    // the same if PoCL can't write its cache, else NULL

// profile.c
void oclab_profile_report(oclab_runtime *cl);

#endif
