#ifndef GRADE_GRADE_H
#define GRADE_GRADE_H

#include "check.h"

// A new report, as --format json prints it. Every other format is made from this.
json_t *grade(const grading_options *options, const task *assignment, const char *path);

#endif
