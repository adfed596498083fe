// Tells a table's values from its titles and names, a cell at a time. The first row of numbers sets
// the form, and every later row must keep to it.
#include "text.h"

#include <ctype.h>

// A NaN that no arithmetic gives.
static const uint64_t empty_cell = 0x7FF8000000000001;

bool data_is_empty(double value)
{
    return scalar_load((scalar_type){TYPE_UNSIGNED, sizeof value}, &value).natural == empty_cell;
}

static size_t skipped_columns(const text_table *table)
{
    return table->skipped_columns > 0 ? (size_t)table->skipped_columns : 0;
}

static text_word word_at(const text_table *table, size_t column, const char *cell)
{
    return (text_word){table->row.line, skipped_columns(table) + column, oclab_quote(cell)};
}

OCLAB_NORETURN static void fail_at(const text_table *table, text_word word)
{
    const char *hint = "";
    const char *text = word.text.text + 1; // past the quotation mark
    if (strpbrk(text, ".,") && !text[1 + strspn(text, "0123456789+-.,")])
        hint = "\nhint: --decimal says which mark is decimal, and the other is then for thousands";
    else if (table->rows < 2 || word.line == table->first.line)
        hint = "\nhint: --skip-rows and --skip-columns leave out titles and names";
    if (strcmp(text, "'") == 0)
        data_fail(table->lines->from, "line %zu, column %zu is empty", word.line, word.column);
    data_fail(table->lines->from, "line %zu, column %zu: %s is not a number%s", word.line,
              word.column, word.text.text, hint);
}

// Room for one more value, which counts only after keep_value().
static void *next_value(text_table *table)
{
    data_array *array = &table->array;
    if (array->count >= table->capacity)
        array->values =
            oclab_reserve(array->values, &table->capacity, array->count + 1, array->type.size);
    return data_at(*array, array->count);
}

static void keep_value(text_table *table)
{
    const data_source *from = table->lines->from;
    size_t longest = from->wanted.longest_side;
    table->row.values++;
    table->lines->idle_bytes = 0;
    if (++table->array.count > from->wanted.most_values)
        data_require_room(from, (double)table->array.count);
    if (longest && (table->row.values > longest + 1 || table->rows > longest)) // with row numbers
        data_fail(from, "too many values at line %zu: the limit is %zu rows and columns",
                  table->row.line, longest);
}

// Forgets the first `count` values.
static void drop_values(text_table *table, size_t count)
{
    data_array *array = &table->array;
    array->count -= count;
    memmove(array->values, data_at(*array, count), array->count * array->type.size);
}

// The rows so far were no rows.
static void make_title(text_table *table)
{
    drop_values(table, table->array.count - table->row.values);
    if (table->title.line < table->first.line)
        table->title = table->first;
    table->rows = table->pairs = table->widest = 0;
    table->is_ragged = false;
    table->marks.has_no_thousands = false; // a year shows nothing
}

// Unless they have names, pandas calls its columns 0, 1, 2 and so on.
static bool could_be_column_numbers(const text_table *table)
{
    for (size_t i = 0; table->rows == 1 && i < table->first.values; i++)
        if (scalar_as_double(scalar_load(table->array.type, data_at(table->array, i))) != (double)i)
            return false;
    return table->rows == 1;
}

// East Asian text has digits of its own width.
static bool starts_like_a_number(const char *cell)
{
    const char *start = cell + strspn(cell, " +-.(<>~'$€£");
    return isdigit((unsigned char)*start) || (strcmp(start, "０") >= 0 && strcmp(start, "：") < 0);
}

// Whether the first cell of a row is its name, even if it looks like a number.
static bool is_row_name(text_table *table, const char *cell)
{
    // The row above was a header if it was like ",0,1,2", or like "id,0,1,2" above a number.
    if (table->rows == 1 && table->first.first_value == 2 && !table->has_numbered_rows &&
        (!table->first.name.line || starts_like_a_number(cell)) && !table->first.has_quoted_name &&
        could_be_column_numbers(table)) {
        make_title(table);
        table->has_numbered_rows = true;
    }
    bool is_under_corner = table->rows == 0 && table->title.first_cell == 2;
    return table->has_numbered_rows || table->row.has_quoted_name ||
           (is_under_corner && cell[strspn(cell, "0123456789+-.,eE")]) ||
           (is_under_corner && strchr(cell + 1, '-') && !strpbrk(cell, "eE")); // a date
}

static void add_word(text_table *table, size_t column, const char *cell, bool is_name)
{
    text_row *row = &table->row;
    is_name =
        is_name || (!row->values && !starts_like_a_number(cell) && !text_is_missing_value(cell));
    bool is_among_values = table->rows > 0 && column >= table->first.first_value;
    if (is_name && !row->name.line)
        row->name = word_at(table, column, cell);
    if ((!is_name || (is_among_values && table->separator != ' ')) && !row->mistake.line)
        row->mistake = word_at(table, column, cell);
    row->starts_with_mistake |= !is_name && column == row->first_cell;
}

// The empty cells between the names, or the last value, and this column.
static void add_gaps(text_table *table, size_t column)
{
    text_row *row = &table->row;
    size_t start = table->rows > 0 ? table->first.first_value : row->values ? 1 : column;
    for (size_t gap = row->last_cell < start ? start : row->last_cell + 1; gap < column; gap++) {
        if (table->lines->from->wanted.form != DATA_TRIANGLE && !row->mistake.line)
            row->mistake = word_at(table, gap, "");
        if (table->lines->from->wanted.form != DATA_TRIANGLE)
            return;
        row->first_value = row->values ? row->first_value : gap;
        memcpy(next_value(table), &empty_cell, sizeof empty_cell);
        keep_value(table);
    }
}

void text_add_cell(text_table *table, const char *cell)
{
    text_row *row = &table->row;
    if (row->columns++ == 0)
        row->line = table->lines->number;
    if (row->columns <= skipped_columns(table) || !*cell)
        return;
    size_t column = row->columns - skipped_columns(table);
    if (!row->first_cell) {
        row->first_cell = column;
        row->starts_with_fraction = table->rows == 0 && strpbrk(cell, ".,");
    }

    bool is_name = column == 1 && table->skipped_columns < 0 && is_row_name(table, cell);
    if (column > row->last_cell + 1)
        add_gaps(table, column);
    row->last_cell = column;
    numeral_status status =
        is_name ? NUMERAL_NOT_A_NUMBER
                : numeral_read(cell, &table->marks, table->array.type, next_value(table));
    if (status == NUMERAL_OK) {
        row->first_value = row->values ? row->first_value : column;
        keep_value(table);
    } else if (status == NUMERAL_DOES_NOT_FIT) {
        data_fail(table->lines->from, "line %zu, column %zu: %s cannot hold %s", row->line,
                  row->columns, scalar_type_name(table->array.type), oclab_quote(cell).text);
    } else {
        add_word(table, column, cell, is_name);
    }
}

static bool has_cells(const text_table *table)
{
    return table->separator && table->separator != ' ';
}

// Between blanks, a title such as "Table 1" passes for a row with a name, until a real row comes.
static bool could_be_titles(const text_table *table)
{
    const text_row *first = &table->first;
    return table->rows > 0 && table->widest == 1 && !has_cells(table) && first->name.line &&
           !first->has_quoted_name && first->name.text.text[1] != '[';
}

static bool were_titles(const text_table *table)
{
    const text_row *row = &table->row;
    if (could_be_titles(table)) { // but "about 5", between a header and one column, is a mistake
        bool is_below_title = table->rows > 1 || table->title.line;
        bool is_above_header = table->title.line > table->first.line;
        return row->values > 1 || (!row->name.line && (!is_below_title || is_above_header));
    }
    return !has_cells(table) && table->widest > 1 && row->last_cell == table->widest + 1 &&
           !table->first.name.line && could_be_column_numbers(table);
}

static void start_table(text_table *table)
{
    text_row *row = &table->row;
    const text_row *title = &table->title;
    bool is_under_header = title->last_cell == row->last_cell;
    if (is_under_header && title->mistake.line && title->name.line && row->name.line &&
        (title->values > 0 || title->last_cell == 2))
        fail_at(table, title->mistake); // it was the first row

    table->has_numbered_rows |= is_under_header && title->first_cell == 2 && row->first_cell == 1 &&
                                (row->name.line || !row->starts_with_fraction) &&
                                table->skipped_columns < 0; // under an empty corner
    if (table->has_numbered_rows && row->first_value == 1) {
        drop_values(table, 1);
        row->first_value = 2;
        row->values--;
    }
    table->first = *row;
}

static void require_same_form(text_table *table)
{
    const text_row *first = &table->first, *row = &table->row;
    if (row->name.line && !first->name.line && !table->has_numbered_rows)
        fail_at(table, row->name);
    if (row->first_value < first->first_value)
        fail_at(table, first->name.line ? first->name
                                        : (text_word){first->line, row->first_value, {"''"}});
    if (row->first_value > first->first_value)
        fail_at(table, row->name);
    if (row->values == first->values)
        return;

    data_form form = table->lines->from->wanted.form;
    bool may_wrap = form == DATA_SEQUENCE ? row->columns != first->columns
                                          : form == DATA_ANY && !has_cells(table);
    if (!may_wrap || (table->title.values > 1 && !table->title.name.line))
        data_fail(table->lines->from, "row %zu (line %zu) has %zu columns, but row 1 has %zu%s",
                  table->rows + 1, row->line, row->values, first->values,
                  table->separator == ',' && row->values + first->values == 3
                      ? "\nhint: if its commas are decimal marks, give --decimal comma"
                      : "");
    table->is_ragged = true;
}

static void add_title(text_table *table)
{
    table->array.count -= table->row.values;
    table->title = table->row;
    if (table->rows == 0)
        table->marks = (numeral_marks){.decimal = table->marks.decimal};
}

static void add_row(text_table *table)
{
    const text_row *row = &table->row;
    if (row->mistake.line)
        fail_at(table, row->mistake);
    if (row->values == 0)
        fail_at(table, table->has_numbered_rows ? word_at(table, 2, "") : row->name);
    if (were_titles(table))
        make_title(table);
    if (table->rows == 0)
        start_table(table);
    text_require_no_title_among_rows(table);
    require_same_form(table);
    table->rows++;
    table->pairs += row->values == 2;
    table->widest = row->values > table->widest ? row->values : table->widest;
}

void text_require_no_title_among_rows(const text_table *table)
{
    const text_row *title = &table->title;
    if (title->line > table->first.line)
        fail_at(table, title->mistake.line ? title->mistake : title->name);
}

void text_end_row(text_table *table)
{
    text_row *row = &table->row;
    bool is_like_a_title = row->name.line && !row->starts_with_mistake &&
                           !table->has_numbered_rows && (row->mistake.line || row->values == 0);
    if (is_like_a_title && (table->rows == 0 || could_be_titles(table)))
        add_title(table);
    else if (row->last_cell > 0)
        add_row(table);

    row->columns = row->first_cell = row->last_cell = row->first_value = row->values = 0;
    row->name.line = row->mistake.line = 0;
    row->starts_with_mistake = row->has_quoted_name = false;
}
