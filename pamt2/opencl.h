// --opencl: the third block of each number's report.
#ifndef PAMT2_OPENCL_H
#define PAMT2_OPENCL_H

#include <stdbool.h>

void report_opencl(long long n, double sequential_seconds, bool timing);

// If there was no device, this is where the program fails: after everything else has run.
void finish_opencl(void);

#endif
