// Reading rows of numbers, without their titles and names. docs/tripack.md has the rules.
#ifndef TRIPACK_TABLE_H
#define TRIPACK_TABLE_H

#include "matrix.h"
#include "row.h"

typedef struct {
    double *values;
    size_t count, capacity, rows;
    size_t pairs, short_rows;      // rows with two values, and with one or two
    size_t lines[MOST_ROWS + 1];   // where each row of a matrix was
    size_t first_with[SIGN_COUNT]; // a line, or 0
    row title, first;              // the last title, if any, and the first row
} table;

// `path` is "-" for stdin. `decimal` is '.' or ',' if the user has said which, and else 0.
table read_table(const char *path, bool is_vector, char decimal);

// Whether `count` values, `stride` apart, go up in ones from `start`.
bool counts_from(double start, const double *values, size_t count, size_t stride);

#endif
