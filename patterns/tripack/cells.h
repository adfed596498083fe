// Cutting one line of text into cells.
#ifndef TRIPACK_CELLS_H
#define TRIPACK_CELLS_H

#include <stdbool.h>

typedef struct {
    char *rest; // NULL after the last cell
    char separator;
    bool was_quoted; // the last cell
} cell_cutter;

// Changes the line. `previous` is the separator of the last row of numbers, or 0.
cell_cutter start_cutting(char *line, char previous);

// The next cell without its quotes and padding, or NULL at the end.
char *next_cell(cell_cutter *cutter);

#endif
