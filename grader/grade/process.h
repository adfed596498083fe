// Running a program within limits, and leaving nothing of it behind. This stops accidents; it is
// not a security boundary.
#ifndef GRADE_PROCESS_H
#define GRADE_PROCESS_H

#include "course.h"

typedef struct {
    list argv;
    list environment; // NAME=VALUE, on top of ours
    const char *folder;
    const char *input; // a path, or NULL for none
    double seconds;
} command;

typedef struct {
    int status;
    const char *problem; // how it ended, if not by exiting within the limits; else NULL
    bytes out, err;
} outcome;

// A private folder for this run of the grader, removed however that ends.
const char *scratch_folder(void);

outcome run(const command *what);

// Where a program is on the PATH, or NULL.
const char *find_program(const char *name);

#endif
