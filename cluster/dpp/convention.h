// What the preprocessor's output and the runtime agree on.
//
// A kernel with a __distributed parameter gets these after its own parameters:
//   ulong8 oclab_launch      the whole launch: three global sizes, 1, three offsets, 0
//   long oclab_first_NAME    for each declared range: the element at which the staged copy starts
//   global long *oclab_report    if ranges are checked
//
// Beside it stands its range kernel, oclab_ranges_ROLES_NAME. ROLES has a letter for each of the
// user's parameters. Only the device's compiler knows types and constants, so the runtime runs that
// kernel to learn the ranges. All this is inside the program, so it survives in a binary.
#ifndef DPP_CONVENTION_H
#define DPP_CONVENTION_H

#include <CL/cl_platform.h>

#define RANGE_KERNEL_PREFIX "oclab_ranges_"

enum {
    ROLE_OTHER = 'x',
    ROLE_IN_RANGE = 'v', // a value that a range mentions, and so a parameter of the range kernel
    ROLE_READS_ALL = 'r',
    ROLE_WRITES_ALL = 'w',
    ROLE_READS_RANGE = 'R',
    ROLE_WRITES_RANGE = 'W',
    ROLES_ARE_CHECKED = 'c', // follows the last
};

typedef enum { UNIT_ALL, UNIT_ITEM, UNIT_ROW, UNIT_GROUP } range_unit;

// The range kernel's last parameter gets one for each declared range: unit number i touches the
// elements from i * count - halo up to (i + 1) * count + halo.
typedef struct {
    cl_long unit, element_size, count, halo;
} declared_range;

enum { MAX_PARAMETERS = 100, SCRATCH_SIZE = 1 << 16 };

// What oclab_report points to. Scratch memory follows at SCRATCH_OFFSET, for the wrong accesses.
typedef struct {
    cl_long found, line, parameter, element, work_item[3], unused;
    cl_long buffer_sizes[MAX_PARAMETERS];
} range_report;

enum { SCRATCH_OFFSET = 1024 };

#endif
