// One step of the search: the host for kernels/throot.cl. main.c repeats it.
#ifndef THROOT_SEARCH_H
#define THROOT_SEARCH_H

#include <oclab/opencl.h>

typedef struct {
    double left, right;
    double f_left, f_right;
} interval;

typedef struct {
    oclab_runtime cl;
    cl_kernel find, describe;
    cl_mem found, description;
} searcher;

// `definition` is the OpenCL C of f.
searcher searcher_open(const char *definition);
void searcher_close(searcher *search);

// The interval as the device holds it, with f at both ends.
interval measure(searcher *search, double left, double right);

// Cuts the interval into parts, and returns the one where f changes sign.
interval narrow(searcher *search, interval whole, cl_uint parts);

#endif
