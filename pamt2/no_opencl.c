// Takes the place of opencl.c in a build without OpenCL, where the rest of pamt2 still works.
#include "opencl.h"

#include <oclab/message.h>

void report_opencl(long long n, double sequential_seconds, bool timing)
{
    (void)n, (void)sequential_seconds, (void)timing;
}

void finish_opencl(void)
{
    oclab_fail(
        "this pamt2 was built without OpenCL\nhint: install ocl-icd-opencl-dev, and rebuild");
}
