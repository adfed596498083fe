#include "table.h"

#include "cells.h"
#include "value.h"
#include <ctype.h>
#include <oclab/base.h>
#include <string.h>

enum { BYTES_PER_CELL = 64 }; // on average; it bounds the length of a line

typedef struct {
    FILE *stream;
    char *text;
    size_t capacity, line, widest;
    char separator; // of the last row that had a decimal comma
    // The first line with a decimal mark of each kind. 1,234 between tabs could be a thousand.
    size_t point_line, comma_line, doubtful_line;
} reader;

// A line ends with LF, CRLF or CR.
static bool read_line(reader *in)
{
    size_t length = 0;
    int next;
    in->line++;
    in->text = oclab_reserve(in->text, &in->capacity, 1, 1);
    while ((next = getc_unlocked(in->stream)) != EOF && next != '\n' && next != '\r') {
        if (next == '\0')
            oclab_fail("line %zu has a NUL byte: this is not a text file", in->line);
        if (length / BYTES_PER_CELL > in->widest)
            oclab_fail("line %zu is too long: the limit is %d rows", in->line, MOST_ROWS);
        if (length + 2 > in->capacity)
            in->text = oclab_reserve(in->text, &in->capacity, length + 2, 1);
        in->text[length++] = (char)next;
    }
    if (next == '\r' && (next = getc_unlocked(in->stream)) != '\n')
        ungetc(next, in->stream);
    in->text[length] = '\0';
    oclab_progress_add(length + 1);
    return next != EOF || length > 0;
}

static value_status parse_cell(reader *in, char *cell, char separator, double *value)
{
    char *comma = strchr(cell, ',');
    if (comma)
        *comma = '.';
    value_status status = parse_value(cell, value);
    if (comma)
        *comma = ',';
    if (status != VALUE_OK || !(comma || strchr(cell, '.')))
        return status;

    if (comma)
        in->separator = separator;
    size_t *first_line = comma ? &in->comma_line : &in->point_line;
    if (comma && separator != ';' && strlen(comma) == 4 && cell[*cell == '-'] != '0')
        first_line = &in->doubtful_line;
    if (!*first_line)
        *first_line = in->line;
    return status;
}

static void add_cell(table *numbers, table_row *row, double value)
{
    row->count++;
    numbers->cells = oclab_reserve(numbers->cells, &numbers->cell_capacity, row->first + row->count,
                                   sizeof value);
    numbers->cells[row->first + row->count - 1] = value;
}

// R quotes a row's name, even if that is a number, and never its values.
static bool is_quoted_name(const cell_cutter *cutter, const char *cell)
{
    const char *rest = cutter->rest ? cutter->rest + strspn(cutter->rest, " \t") : "";
    return cutter->was_quoted && !strchr(cell, ',') && *rest && !strchr(rest, '"');
}

typedef struct {
    char *problem; // a new string that says what is wrong, or NULL
    bool starts_blank, starts_like_a_number;
} line_notes;

static void note_problem(line_notes *notes, size_t column, const char *cell)
{
    if (notes->problem)
        return;
    notes->problem =
        cell ? oclab_format("column %zu: %s is not a number", column, oclab_quote(cell).text)
             : oclab_format("column %zu is empty", column);
}

// Reads a cell that isn't empty. Returns false if it is the row's label, or a mistake.
static bool read_cell(reader *in, const cell_cutter *cutter, char *cell, size_t column,
                      table_row *row, line_notes *notes, double *value)
{
    bool is_name = column == 1 && is_quoted_name(cutter, cell);
    value_status status =
        is_name ? VALUE_NOT_A_NUMBER : parse_cell(in, cell, cutter->separator, value);
    if (status == VALUE_OK)
        return true;
    if (status == VALUE_INEXACT)
        oclab_fail("line %zu, column %zu: a double cannot hold %s", in->line, column,
                   oclab_quote(cell).text);

    if (column == 1 && (is_name || !notes->starts_like_a_number))
        row->label = oclab_format("%s", cell);
    else
        note_problem(notes, column, cell);
    return false;
}

static line_notes parse_row(reader *in, table *numbers, table_row *row)
{
    line_notes notes = {0};
    cell_cutter cutter = start_cutting(in->text, in->separator);
    size_t column = 0, empty = 0;
    for (char *cell; (cell = next_cell(&cutter));) {
        if (!*cell && cutter.separator == ' ' && row->count > 0)
            continue; // padding
        if (++column > in->widest && *cell)
            oclab_fail("line %zu has too many values: the limit is %d rows", in->line, MOST_ROWS);
        if (column == 1)
            notes = (line_notes){NULL, !*cell, isdigit((unsigned char)cell[strspn(cell, "+-.")])};

        double value;
        empty += !*cell;
        if (!*cell || !read_cell(in, &cutter, cell, column, row, &notes, &value))
            continue;
        if (empty > 0 && row->count > 0)
            note_problem(&notes, column - empty, NULL);
        for (; empty > 0; empty--, row->blanks++)
            add_cell(numbers, row, 0);
        add_cell(numbers, row, value);
    }
    if (row->label && row->count == 0)
        note_problem(&notes, 1, row->label);
    return notes;
}

static void add_line(reader *in, table *numbers)
{
    table_row row = {.line = in->line, .first = numbers->cell_count};
    line_notes notes = parse_row(in, numbers, &row);

    if (notes.problem) {
        // It may be a title or a header, unless it or an earlier line starts with a number.
        bool is_data = notes.starts_like_a_number;
        for (size_t i = 0; i < numbers->row_count; i++)
            is_data |= !numbers->rows[i].label;
        if (is_data)
            oclab_fail("line %zu, %s", in->line, notes.problem);
        numbers->has_blank_corner = notes.starts_blank && row.count == 0;
        numbers->skipped_line = in->line;
        free(numbers->skipped);
        numbers->skipped = notes.problem;
        free(row.label);
    } else if (row.count > 0) {
        numbers->rows = oclab_reserve(numbers->rows, &numbers->row_capacity, numbers->row_count + 1,
                                      sizeof row);
        numbers->rows[numbers->row_count++] = row;
        numbers->cell_count += row.count;
    }
}

table read_table(const char *path, size_t widest)
{
    table numbers = {0};
    reader in = {.stream = oclab_text_stream(path), .widest = widest};
    size_t most_rows = widest + 8; // with room for titles and headers that look like numbers
    while (read_line(&in)) {
        add_line(&in, &numbers);
        if (numbers.row_count > most_rows || numbers.cell_count / MOST_ROWS > MOST_ROWS + 8)
            oclab_fail("the input is too large at line %zu: the limit is %d rows", in.line,
                       MOST_ROWS);
    }
    fclose(in.stream);
    free(in.text);

    if (in.point_line && in.comma_line)
        oclab_fail("line %zu has a decimal point, but line %zu a decimal comma: use one kind, "
                   "and no thousands separators",
                   in.point_line, in.comma_line);
    if (in.doubtful_line && !in.comma_line)
        oclab_fail("line %zu has a number like 1,234, which could be a fraction or a thousand: "
                   "use decimal points, and no thousands separators",
                   in.doubtful_line);
    if (numbers.row_count == 0 && numbers.skipped)
        oclab_fail("line %zu, %s", numbers.skipped_line, numbers.skipped);
    if (numbers.row_count == 0)
        oclab_fail("the input has no numbers");
    return numbers;
}

void free_table(table *numbers)
{
    for (size_t i = 0; i < numbers->row_count; i++)
        free(numbers->rows[i].label);
    free(numbers->rows);
    free(numbers->cells);
    free(numbers->skipped);
}
