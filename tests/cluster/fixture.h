// What the tests of the OpenCL API share: one context over all of a platform's devices.
#ifndef TESTS_CLUSTER_FIXTURE_H
#define TESTS_CLUSTER_FIXTURE_H

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <oclab/opencl.h>

#include "../unit/unit.h"
#include <oclab/cl_cluster.h>

#define OK(call) assert_int_equal(call, CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

#define GIVES(error, call) assert_int_equal(call, error)

// The call must take &status as its last argument.
#define MAKES_NOTHING(error, call)                                                                 \
    do {                                                                                           \
        cl_int status = CL_SUCCESS;                                                                \
        assert_null(call);                                                                         \
        assert_int_equal(status, error);                                                           \
    } while (0)

enum { MAX_DEVICES = 16 };

extern cl_platform_id platform;
extern cl_uint device_count;
extern cl_device_id devices[MAX_DEVICES];
extern cl_context context;
extern cl_command_queue queues[MAX_DEVICES]; // in order, with profiling

// cmocka's group set-up and tear-down.
int open_fixture(void **state);
int close_fixture(void **state);

// Devices repeat if there are too few.
cl_command_queue queue_on(size_t device);

cl_command_queue new_queue(size_t device, cl_command_queue_properties properties);
cl_mem new_buffer(cl_mem_flags flags, size_t size, const void *contents);
cl_program new_program(const char *source);
cl_program rebuilt_from_binaries(cl_program built); // which it releases
cl_kernel kernel_of(cl_program program, const char *name);
cl_kernel new_kernel(const char *source, const char *options, const char *name);
const char *build_log(cl_program program);

// kernel add(global uchar *bytes, uchar amount)
cl_kernel new_adder(void);
void enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, cl_uchar amount,
                 cl_event after, cl_event *event);

void fill_randomly(oclab_random *random, void *bytes, size_t size);
void assert_holds(cl_command_queue queue, cl_mem buffer, const void *expected, size_t size);

#endif
