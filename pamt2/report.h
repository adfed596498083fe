// Reading a number, and timing and printing one count of its factors.
#ifndef PAMT2_REPORT_H
#define PAMT2_REPORT_H

#include <stdbool.h>

typedef long long factor_counter(long long n, long long lo, long long hi);

// False, after a "Skipping" message on stderr, unless `text` is a number up to `max`.
bool parse_number(const char *text, long long max, long long *n);

// Counts the factors of n, prints the result, and returns the seconds that it took.
double report_count(factor_counter *count, long long n, bool timing);

void report_speed_up(const char *name, double speed_up, bool timing);

#endif
