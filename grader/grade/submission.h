// Turning what a student handed in into something to run.
#ifndef GRADE_SUBMISSION_H
#define GRADE_SUBMISSION_H

#include "task.h"

typedef struct {
    list command;       // to which a case adds its arguments
    const char *folder; // our copy of its sources, or NULL
    bool is_lone_kernel;
    bool was_built;
    const char *failure;  // why it scores zero, or NULL
    const char *warnings; // from the compiler, or NULL
    const char *home;     // its scratch folder
} submission;

submission prepare_submission(const task *assignment, const char *path);

bool is_c_source(const char *name);
bool is_cpp_source(const char *name);

// build.c: builds `folder`, and fills in the command, the failure and the warnings.
void build_submission(const task *assignment, submission *work);

// Whether the file is a compiled program, object or library.
bool is_compiled(const char *path);

#endif
