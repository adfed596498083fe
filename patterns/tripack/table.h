// Reading rows of numbers as spreadsheets, R and NumPy save them.
#ifndef TRIPACK_TABLE_H
#define TRIPACK_TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_ROWS = 16384 };

typedef struct {
    size_t line;         // in the file, from 1
    size_t first, count; // its cells
    size_t blanks;       // how many of them, at the start, were empty; they hold 0
    char *label;         // text before the numbers, or NULL
} table_row;

typedef struct {
    double *cells;
    table_row *rows;
    size_t cell_count, row_count;
    size_t cell_capacity, row_capacity;
    // The last line that was taken for a title or a header, if any.
    size_t skipped_line;
    char *skipped;         // why it isn't numbers
    bool has_blank_corner; // it is text after an empty first cell
} table;

// Reads a file, or stdin for "-". Fails on a line of more than `widest` cells.
table read_table(const char *path, size_t widest);
void free_table(table *numbers);

#endif
