// Each comparison returns NULL if the two agree, and else the first differing line of each.
#ifndef GRADE_COMPARE_H
#define GRADE_COMPARE_H

#include "course.h"
#include <regex.h>

char *compare_bytes(const char *name, bytes expected, bytes got);

// The same, apart from what the masks match.
char *compare_masked(const char *name, bytes expected, bytes got, const list *masks);

// Compares words and numbers, whatever their case, spacing and punctuation. A masked number may be
// any number, and where `free_text` matches the expected text, any short wording will do.
char *compare_loosely(const char *name, bytes expected, bytes got, const list *masks,
                      const list *free_text);

// The message for a difference at these offsets.
char *describe_difference(const char *name, bytes expected, size_t expected_at, bytes got,
                          size_t got_at);

// Every match of an extended regular expression, in which ^ and $ match at each line.
typedef struct {
    regmatch_t *spans;
    size_t count;
} matches;
matches find_matches(const char *pattern, bytes text);

#endif
