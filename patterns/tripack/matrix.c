#include "matrix.h"

#include <oclab/base.h>
#include <string.h>

// The rows of a table that hold the matrix, and whether each starts with its own number.
typedef struct {
    const table *numbers;
    const table_row *rows;
    size_t count, index_columns;
} body;

static bool counts_from(const double *values, size_t count, size_t stride, double start)
{
    for (size_t i = 0; i < count; i++)
        if (values[i * stride] != start + (double)i)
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
    return found;
}

// pandas numbers the columns, and both it and R number the rows.
static body find_body(const table *numbers)
{
    body found = without_titles(numbers);
    size_t width = found.rows[found.count - 1].count;
    const double *top = numbers->cells + found.rows->first;

    bool has_blank_corner = found.count > 1 && found.rows->blanks == 1 &&
                            counts_from(top + 1, found.rows->count - 1, 1, top[1] != 0);
    bool numbers_columns = width > 1 && found.count == width + 1 && found.rows->count == width &&
                           counts_from(top, width, 1, 0);
    if (has_blank_corner || numbers_columns)
        drop_first_row(&found);

    top = numbers->cells + found.rows->first;
    bool is_full = numbers->cell_count - found.rows->first == found.count * width;
    if ((numbers->has_header || has_blank_corner) && is_full && width == found.count + 1 &&
        counts_from(top, found.count, width, top[0] != 0))
        found.index_columns = 1;
    return found;
}

static const char *skipped_note(const table *numbers)
{
    return numbers->skipped
               ? oclab_format("\nnote: this was taken for a title: %s", numbers->skipped)
               : "";
}

static void require_square(const body *found)
{
    size_t width = found->rows[0].count;
    for (size_t i = 0; i < found->count; i++) {
        const table_row *row = &found->rows[i];
        if (row->label && !(found->rows[0].label && found->rows[found->count - 1].label))
            oclab_fail("line %zu, column 1: %s is not a number", row->line, row->label);
        if (row->count != width)
            oclab_fail("row %zu (line %zu) has %zu columns, but row 1 has %zu", i + 1, row->line,
                       row->count, width);
    }
    if (width - found->index_columns != found->count)
        oclab_fail("the matrix is not square: it has %zu rows and %zu columns%s", found->count,
                   width, skipped_note(found->numbers));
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
    for (const table_row *row = found.rows; row < found.rows + found.count; row++)
        if (row->label || row->blanks)
            oclab_fail("line %zu, column 1: %s is not a number", row->line,
                       row->label ? row->label : "an empty cell");

    size_t count = numbers.cell_count - found.rows->first;
    size_t rows = 1;
    while (packed_size(rows) < count)
        rows++;
    if (packed_size(rows) != count)
        oclab_fail("%zu values make no triangle: %zu rows take %zu, and %zu rows take %zu%s", count,
                   rows - 1, packed_size(rows - 1), rows, packed_size(rows),
                   skipped_note(&numbers));
    if (rows > MOST_ROWS)
        oclab_fail("the matrix has %zu rows: the limit is %d", rows, MOST_ROWS);
    memmove(numbers.cells, numbers.cells + found.rows->first, count * sizeof *numbers.cells);
    return take_cells(&numbers, rows);
}
