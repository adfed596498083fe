// Numbers as text, in three stages. lines.c hands out the lines, cells.c and list.c cut them into
// cells, and table.c tells the values from titles and names. text.c joins the three.
#ifndef DATAFILE_TEXT_H
#define DATAFILE_TEXT_H

#include "formats.h"
#include "numeral.h"

// ---- lines.c

typedef struct {
    const data_source *from;
    char *block, *next, *end; // what has been read, and the part of it that is still to come
    int octave_variables;

    // The present line, without its ending. A very long one comes in pieces, cut at separators.
    char *text;
    size_t number;
    char ending; // '\n' for the last piece of a line, and otherwise the separator
    bool is_continued;
    size_t idle_bytes; // since the last number. Whoever finds one clears this
} text_lines;

// Reads ahead, so that the string `next` is the start of the file. Release `block` with free().
text_lines text_open(const data_source *from, size_t skipped_lines);

// Passes over comments. False at the end.
bool text_next_line(text_lines *lines);

bool text_is_comment(const char *line);

// Whether it starts with a cell such as R's NA, or a spreadsheet's #N/A, #DIV/0! or Err:502.
bool text_is_missing_value(const char *text);

// ---- table.c

// A cell that is not a number.
typedef struct {
    size_t line, column; // 0 if there is none
    oclab_quoted text;
} text_word;

// A line, as far as it has been cut. Columns count from 1, after those of --skip-columns.
typedef struct {
    size_t line, columns;
    size_t first_cell, last_cell; // that are not empty
    size_t first_value, values;   // its column, and how many there are
    text_word name;               // the first word, if that stands before the values
    text_word mistake;            // the first other word, or gap
    bool starts_with_fraction, starts_with_mistake, has_quoted_name;
} text_row;

typedef struct {
    text_lines *lines;
    char separator;       // ' ' for any blanks. 0 in a list, or a single column
    long skipped_columns; // -1 if the user has not said
    numeral_marks marks;

    data_array array;
    size_t capacity;
    text_row title; // the line above the first row
    text_row first, row;
    size_t rows, pairs, widest; // pairs are rows of two values
    bool has_numbered_rows;     // so the first column is names, whatever it holds
    bool is_ragged;
} text_table;

void text_add_cell(text_table *table, const char *cell);
void text_end_row(text_table *table);
void text_require_no_title_among_rows(const text_table *table);

// ---- cells.c and list.c

// 0 if no line has two cells.
char text_find_separator(const char *start, bool has_decimal_commas);
void text_cut_cells(text_table *table);

bool text_is_list(const char *start);
void text_cut_list(text_table *table);

#endif
