// Judging one case of one submission.
#ifndef GRADE_CHECK_H
#define GRADE_CHECK_H

#include "process.h"
#include "submission.h"

typedef struct {
    const char *cases_folder; // NULL for the shipped cases
    const char *only_case, *keep_folder;
    long long seed;
    double time_scale;
    bool strict;
} grading_options;

typedef struct {
    const grading_options *options;
    const task *assignment;
    const submission *work;
    const test_case *current;
} trial;

typedef struct {
    enum { PASSED, FAILED, SKIPPED } status;
    const char *message;
} verdict;

verdict check_case(const trial *now);

// For the kinds of case that have files of their own.
verdict check_in_simulator(const trial *now);
verdict check_self_drawn(const trial *now);

// The submission's command for this case, after `prefix`, in a fresh folder with the case's files.
command stage(const trial *now, list prefix);

// What is wrong with how a run ended, or NULL.
const char *judge_ending(const trial *now, const outcome *result, int expected_status);
const char *judge_stream(const trial *now, const char *name, bytes expected, bytes got);

static inline verdict failed_if(const char *message)
{
    return (verdict){message ? FAILED : PASSED, message};
}

#endif
