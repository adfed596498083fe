#ifndef GRADE_GRADESCOPE_H
#define GRADE_GRADESCOPE_H

#include <stdbool.h>

// Writes an autograder that builds oclab from source and grades one task with these cases.
void write_gradescope_zip(const char *path, const char *task_folder, bool strict);

#endif
