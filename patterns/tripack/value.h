// One cell as text.
#ifndef TRIPACK_VALUE_H
#define TRIPACK_VALUE_H

#include <fnmatch.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { VALUE_OK, VALUE_NOT_A_NUMBER, VALUE_INEXACT } value_status;

// Its decimal mark may be a comma. A number that a double would change, other than by rounding a
// fraction, is VALUE_INEXACT.
value_status parse_value(char *text, double *value);

static inline bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool starts_like_a_number(const char *text);

// Whether text starts with a cell such as #N/A, #DIV/0!, LibreOffice's Err:502 or R's NA.
bool is_missing_value(const char *text);

// An empty cell is held as a NaN of its own.
static inline double empty_value(void)
{
    return __builtin_nan("1");
}

static inline bool is_empty(double value)
{
    union {
        double value;
        uint64_t bits;
    } given = {value}, empty = {empty_value()};
    return given.bits == empty.bits;
}

// Prints the fewest digits, from 15 up, that read back as the same double.
void print_value(double value);

#endif
