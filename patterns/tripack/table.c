#include "table.h"

#include "value.h"
#include <ctype.h>
#include <oclab/base.h>
#include <string.h>

enum { BYTES_PER_CELL = 64 }; // on average; it bounds the length of a line

typedef struct {
    FILE *stream;
    char *text;
    size_t capacity, line, widest;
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

// Blanks out what only decorates the numbers: comments, R's "[1,]", brackets, no-break spaces.
static void strip_decoration(char *text)
{
    if (text[strspn(text, " \t")] == '#')
        text[0] = '\0';
    int r_label = 0;
    if (sscanf(text, " [%*[0-9],]%n", &r_label) == 0 && r_label > 0)
        memset(text, ' ', (size_t)r_label);
    for (char *c = text; (c = strpbrk(c, "[]()"));)
        *c = ' ';
    for (char *c = text; (c = strstr(c, "\u00A0"));)
        memcpy(c, "  ", 2);                          // NOLINT(bugprone-not-null-terminated-result)
    for (char *c = text; (c = strstr(c, "\u2212"));) // the typographic minus
        memcpy(c, "  -", 3);                         // NOLINT(bugprone-not-null-terminated-result)
}

static char find_separator(const char *text)
{
    bool quoted = false, has_tab = false, has_comma = false;
    for (const char *c = text; *c; c++) {
        quoted ^= *c == '"';
        if (!quoted && *c == ';')
            return ';';
        // A tab next to a comma, or before the first cell of a CSV line, is only padding.
        has_tab |= !quoted && *c == '\t' && c > text && c[-1] != ',' && c[-1] != '\t' && c[1];
        has_comma |= !quoted && *c == ',';
    }
    if (!has_comma)
        return ' ';
    return has_tab ? '\t' : ',';
}

// Cuts the next cell out of the line, without its quotes and padding. NULL at the end.
static char *next_cell(char **rest, char separator)
{
    if (!*rest)
        return NULL;
    char *start = *rest + strspn(*rest, separator == '\t' || separator == ' ' ? " " : " \t");
    char *end = start;
    for (bool quoted = false; *end; end++) {
        quoted ^= *end == '"';
        if (!quoted && (*end == separator || (separator == ' ' && *end == '\t')))
            break;
    }
    *rest = *end ? end + 1 : NULL;
    while (end > start && strchr(" \t\"", end[-1]))
        end--;
    *end = '\0';
    return start + strspn(start, " \"");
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

// Reads the line's cells into `row`. Returns a new string that says what is wrong, or NULL.
static char *parse_row(reader *in, table *numbers, table_row *row)
{
    char separator = find_separator(in->text);
    char *rest = in->text, *problem = NULL;
    size_t empty = 0;
    for (char *cell; (cell = next_cell(&rest, separator));) {
        if (!*cell) {
            empty += separator != ' ' || row->count == 0;
            continue;
        }
        size_t column = row->count + empty + 1;
        if (column > in->widest)
            oclab_fail("line %zu has too many values: the limit is %d rows", in->line, MOST_ROWS);

        double value;
        value_status status = parse_cell(in, cell, separator, &value);
        if (status == VALUE_INEXACT)
            oclab_fail("line %zu, column %zu: a double cannot hold %s", in->line, column,
                       oclab_quote(cell).text);
        if (status != VALUE_OK && column == 1 && !row->label) {
            row->label = oclab_format("%s", oclab_quote(cell).text);
        } else if (status != VALUE_OK) {
            if (!problem)
                problem =
                    oclab_format("column %zu: %s is not a number", column, oclab_quote(cell).text);
        } else {
            if (empty > 0 && row->count > 0 && !problem)
                problem = oclab_format("column %zu is empty", row->count + 1);
            for (; empty > 0; empty--, row->blanks++)
                add_cell(numbers, row, 0);
            add_cell(numbers, row, value);
        }
    }
    if (!problem && row->label && row->count == 0)
        problem = oclab_format("column 1: %s is not a number", row->label);
    return problem;
}

static void add_line(reader *in, table *numbers)
{
    strip_decoration(in->text);
    table_row row = {.line = in->line, .first = numbers->cell_count};
    char *problem = parse_row(in, numbers, &row);

    if (problem) {
        // Until a line starts with a number, any of them may be a title or a header.
        for (size_t i = 0; i < numbers->row_count; i++)
            if (!numbers->rows[i].label || i > 0)
                oclab_fail("line %zu, %s", in->line, problem);
        numbers->has_header |= row.count == 0;
        free(numbers->skipped);
        numbers->skipped = oclab_format("line %zu, %s", in->line, problem);
        free(problem);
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
    if (numbers.row_count == 0)
        oclab_fail("%s", numbers.skipped ? numbers.skipped : "the input has no numbers");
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
