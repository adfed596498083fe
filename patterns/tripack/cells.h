// Cutting the text of one row into cells.
#ifndef TRIPACK_CELLS_H
#define TRIPACK_CELLS_H

#include <stdbool.h>

typedef struct {
    char *rest;      // NULL after the last cell
    char separator;  // a space stands for tabs too, and a line of one cell counts as having tabs
    bool was_quoted; // the last cell
} cell_cutter;

// Changes the line.
cell_cutter start_cutting(char *line, bool commas_are_decimal);

// The next cell without its quotes and padding, or NULL at the end.
char *next_cell(cell_cutter *cutter);

#endif
