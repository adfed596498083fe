#include "matrix.h"

#include <oclab/base.h>
#include <string.h>

// The rows of a table that hold the matrix, and whether each starts with its own number.
typedef struct {
    const table *numbers;
    const table_row *rows;
    size_t count, index_columns;
} body;

static bool counts_from(const double *values, size_t count, double start)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != start + (double)i)
            return false;
    return true;
}

static void drop_first_row(body *found)
{
    found->rows++;
    found->count--;
}

// "Table 1" reads as a labelled row, but it is a title if it doesn't look like the last row.
static body without_titles(const table *numbers)
{
    body found = {numbers, numbers->rows, numbers->row_count, 0};
    const table_row *last = &numbers->rows[numbers->row_count - 1];
    while (found.rows->label &&
           (found.rows->count != last->count || (!last->label && last->count == 1)))
        drop_first_row(&found);
    if (found.rows->line < numbers->skipped_line)
        oclab_fail("line %zu, %s", numbers->skipped_line, numbers->skipped);
    return found;
}

// A header may be numbers too: pandas counts the columns from 0, and R from 1. Over a column of row
// names, a header has an empty cell or none.
static body find_body(const table *numbers)
{
    body found = without_titles(numbers);
    const table_row *first = found.rows, *last = &found.rows[found.count - 1];
    const double *top = numbers->cells + first->first;

    bool has_blank_corner = found.count > 1 && first->blanks == 1 && first->count > 1 &&
                            counts_from(top + 1, first->count - 1, top[1] != 0);
    bool names_columns = !first->label && first->count == last->count &&
                         found.count == last->count + 1 &&
                         (last->label || (last->count > 1 && counts_from(top, last->count, 0)));
    if (has_blank_corner || names_columns)
        drop_first_row(&found);

    if ((has_blank_corner || numbers->has_blank_corner) && !last->label &&
        last->count == found.count + 1)
        found.index_columns = 1;
    return found;
}

// A first row with a mistake in it can pass for a title, so say what was left out.
static const char *skipped_note(const body *found)
{
    const char *note = "\nnote: this was taken for a title: line";
    const table_row *dropped = found->rows > found->numbers->rows ? found->rows - 1 : NULL;
    if (dropped && dropped->label && dropped->line > found->numbers->skipped_line)
        return oclab_format("%s %zu, column 1: %s is not a number", note, dropped->line,
                            oclab_quote(dropped->label).text);
    if (found->numbers->skipped)
        return oclab_format("%s %zu, %s", note, found->numbers->skipped_line,
                            found->numbers->skipped);
    return "";
}

static void require_square(const body *found)
{
    size_t width = found->rows[0].count;
    for (size_t i = 0; i < found->count; i++) {
        const table_row *row = &found->rows[i];
        if (row->label && !(found->rows[0].label && found->rows[found->count - 1].label))
            oclab_fail("line %zu, column 1: %s is not a number", row->line,
                       oclab_quote(row->label).text);
        if (row->count != width)
            oclab_fail("row %zu (line %zu) has %zu columns, but row 1 has %zu", i + 1, row->line,
                       row->count, width);
    }
    if (width - found->index_columns != found->count)
        oclab_fail("the matrix is not square: it has %zu rows and %zu columns%s", found->count,
                   width, skipped_note(found));
    if (found->count > MOST_ROWS)
        oclab_fail("the matrix has %zu rows: the limit is %d", found->count, MOST_ROWS);
}

static matrix take_cells(table *numbers, size_t rows)
{
    matrix result = {rows, numbers->cells};
    numbers->cells = NULL;
    free_table(numbers);
    return result;
}

matrix read_square(const char *path)
{
    table numbers = read_table(path, MOST_ROWS + 1);
    body found = find_body(&numbers);
    require_square(&found);

    for (size_t i = 0; i < found.count; i++) {
        const table_row *row = &found.rows[i];
        const double *values = numbers.cells + row->first + found.index_columns;
        if (row->blanks > i)
            oclab_fail("row %zu, column %zu (line %zu) is empty", i + 1, i + 1, row->line);
        for (size_t column = 0; column < i; column++)
            if (values[column] != 0)
                oclab_fail("row %zu, column %zu (line %zu) is %g, but it is under the diagonal",
                           i + 1, column + 1, row->line, values[column]);
        memmove(numbers.cells + i * found.count, values, found.count * sizeof *values);
    }
    return take_cells(&numbers, found.count);
}

matrix read_packed(const char *path)
{
    table numbers = read_table(path, packed_size(MOST_ROWS));
    body found = without_titles(&numbers);
    bool is_named =
        found.rows->label && found.rows->count == 1 && found.rows[found.count - 1].label;
    bool is_two_columns = found.count > 1;
    for (const table_row *row = found.rows; row < found.rows + found.count; row++) {
        if ((row->label && !is_named) || row->blanks)
            oclab_fail("line %zu, column 1: %s is not a number", row->line,
                       row->label ? oclab_quote(row->label).text : "an empty cell");
        is_two_columns &= row->count == 2;
    }
    if (is_two_columns)
        oclab_fail("every line has two values, which could be row numbers or decimal commas: "
                   "put the vector on one line, or use one value to a line and decimal points");

    size_t count = numbers.cell_count - found.rows->first;
    size_t rows = 1;
    while (packed_size(rows) < count)
        rows++;
    if (packed_size(rows) != count)
        oclab_fail("%zu values make no triangle: %zu rows take %zu, and %zu rows take %zu%s", count,
                   rows - 1, packed_size(rows - 1), rows, packed_size(rows), skipped_note(&found));
    if (rows > MOST_ROWS)
        oclab_fail("the matrix has %zu rows: the limit is %d", rows, MOST_ROWS);
    memmove(numbers.cells, numbers.cells + found.rows->first, count * sizeof *numbers.cells);
    return take_cells(&numbers, rows);
}
