// Cutting the input into the text of its rows, which are mostly its lines.
#ifndef TRIPACK_LINES_H
#define TRIPACK_LINES_H

#include <stdbool.h>
#include <stdio.h>

enum { MOST_ROWS = 16384, LONGEST_LINE = 2 << 20 };

typedef struct {
    FILE *stream;
    size_t number, newlines, length; // `number` is that of the line where `text` starts
    int open_brackets, octave_variables;
    bool is_vector;
    bool is_enclosed;                           // `text` was in parentheses
    bool commas_are_decimal, keeps_empty_cells; // as earlier lines have shown
    char text[LONGEST_LINE + 1];
} line_reader;

// Fills `text`, and blanks out what only decorates the numbers. False at the end of the input.
bool read_line(line_reader *in);

#endif
