#include "table.h"
#include "value.h"

// A first row with a mistake in it can pass for a title, so say what was left out.
static const char *title_note(const row *title)
{
    const char *note = "\nnote: this was taken for a title: line";
    return !title->column ? ""
                          : oclab_format("%s %zu, column %zu: %s is not a number", note,
                                         title->line, title->column, title->word.text);
}

matrix read_square(const char *path, char decimal)
{
    table found = read_table(path, false, decimal);
    size_t rows = found.rows, width = found.first.count;
    // A row or a column too many is dropped if it only numbers the others.
    bool has_header = rows == width + 1 && width > 1 && counts_from(0, found.values, width, 1);
    double start = found.title.cells == rows && found.values[0] == 1;
    bool has_index = width == rows + 1 && rows > 1 && counts_from(start, found.values, rows, width);
    // So is a column under a blank corner, unless that is only how a title was placed.
    if (found.title.starts_empty && !found.first.is_named)
        has_index = width == rows + 1 || (found.title.cells == width && !found.title.has_mistake);
    size_t size = rows - has_header;
    if (width - has_index != size)
        oclab_fail("the matrix is not square: it has %zu rows and %zu columns%s", rows,
                   width - has_index, title_note(&found.title));
    if (size > MOST_ROWS)
        oclab_fail("the matrix has %zu rows: the limit is %d", size, MOST_ROWS);

    for (size_t i = 0; i < size; i++) {
        const double *values = found.values + (i + has_header) * width + has_index;
        size_t line = found.lines[i + has_header];
        for (size_t j = 0; j < size; j++) {
            if (j >= i && is_empty(values[j]))
                oclab_fail("row %zu, column %zu (line %zu) is empty", i + 1, j + 1, line);
            if (j < i && values[j] != 0 && !is_empty(values[j]))
                oclab_fail("row %zu, column %zu (line %zu) is %g, but it is under the diagonal",
                           i + 1, j + 1, line, values[j]);
        }
        memmove(found.values + i * size, values, size * sizeof *values);
    }
    return (matrix){size, found.values};
}

matrix read_packed(const char *path, char decimal)
{
    table found = read_table(path, true, decimal);
    if (found.first.is_named && found.title.has_mistake && found.title.cells == 2 &&
        found.title.numbers_at_end == 1)
        fail_at_word(&found.title); // a name, and a value with a mistake
    size_t header_rows = found.rows > 2 && found.first.count == 1; // pandas prints a 0 there
    if ((found.rows > 1 && found.pairs == found.rows - header_rows) ||
        (found.first_with[SPLIT] && found.short_rows > 2 && !found.first_with[POINT] && !decimal))
        oclab_fail("the lines with two values could have row numbers or decimal commas\n"
                   "hint: put the vector on one line, or use --decimal comma");

    for (size_t k = 0; k < found.count; k++)
        if (is_empty(found.values[k]))
            oclab_fail("value %zu is empty", k + 1);

    size_t rows = 1;
    while (packed_size(rows) < found.count)
        rows++;
    if (packed_size(rows) != found.count)
        oclab_fail("%zu values make no triangle: %zu rows take %zu, and %zu rows take %zu%s",
                   found.count, rows - 1, packed_size(rows - 1), rows, packed_size(rows),
                   title_note(&found.title));
    return (matrix){rows, found.values};
}
