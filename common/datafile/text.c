// Reads and writes numbers as text. A file has one plain reading, or is refused with the option
// that settles it.
#include "text.h"

#include <limits.h>

static const char *decimal, *skip_rows, *skip_columns;

static char decimal_mark(void)
{
    const char *const choices[] = {"point", "comma", NULL};
    return (char)(decimal ? ".,"[oclab_choose("--decimal", decimal, choices)] : 0);
}

static void check_decimal(void)
{
    decimal_mark();
}

const oclab_option data_text_options[] = {
    {"decimal", "MARK", "point or comma, for a text file in which 1.200 or 1,200 is doubtful",
     .value = &decimal, .action = check_decimal},
    {"skip-rows", "N", "leave out the first N lines of a text file", .value = &skip_rows},
    {"skip-columns", "N", "leave out its first N columns, such as row numbers",
     .value = &skip_columns},
    {0},
};

static void require_clear_marks(const text_table *table, bool is_list)
{
    numeral_marks marks = table->marks;
    const data_source *from = table->lines->from;
    const char *hint = "hint: give --decimal point or --decimal comma. The other mark then "
                       "separates thousands";
    if (marks.decimal)
        return;
    if (marks.has_point && marks.has_comma)
        data_fail(from, "its numbers have both points and commas\n%s", hint);

    // Only programs write lists, or put spaces between cells, and they write no thousands.
    bool is_from_program = is_list || table->separator == ' ' || table->array.count == 1;
    if (!marks.has_no_thousands && (marks.has_comma || (marks.has_point && !is_from_program)))
        data_fail(from,
                  "it is doubtful: a number like 1%c200 could be a fraction or a thousand\n%s",
                  marks.has_point ? '.' : ',', hint);
}

// One column with decimal commas looks like two columns of whole numbers. So does "a 1,5".
static void require_clear_commas(const text_table *table)
{
    data_request wanted = table->lines->from->wanted;
    numeral_marks marks = table->marks;
    if (table->separator != ',' || table->first.columns != 2 || table->first.last_cell != 2 ||
        table->rows < 2 || table->title.last_cell == 2 || table->skipped_columns >= 0 ||
        marks.decimal || marks.has_point || marks.has_comma || wanted.type.kind != TYPE_FLOAT ||
        wanted.form >= DATA_MATRIX || wanted.lanes > 1)
        return;
    const char *last_word =
        table->first.name.line ? strrchr(table->first.name.text.text, ' ') : " 0";
    if (last_word && strchr("-0123456789", last_word[1]))
        data_fail(table->lines->from,
                  "it is doubtful: a line like 1,5 could be two values, or have a decimal comma\n"
                  "hint: give --decimal point or --decimal comma");
}

static bool rows_are_numbered(const text_table *table)
{
    data_array array = table->array;
    double start = scalar_as_double(scalar_load(array.type, array.values));
    for (size_t row = 0; row < table->rows; row++)
        if (scalar_as_double(scalar_load(array.type, data_at(array, row * table->widest))) !=
            start + (double)row)
            return false;
    return start == 0 || start == 1;
}

static void require_clear_columns(const text_table *table)
{
    data_form form = table->lines->from->wanted.form;
    if (table->skipped_columns >= 0 || table->rows < 2 || table->widest < 2 ||
        form == DATA_TRIANGLE)
        return;
    // R leaves the column of row numbers out of its header. And a sequence has only one column.
    size_t named = table->title.last_cell, columns = table->first.last_cell;
    bool is_doubtful = named + 1 == columns && !table->is_ragged && !table->first.name.line &&
                       rows_are_numbered(table);
    if (form == DATA_SEQUENCE)
        is_doubtful |= (named == columns && table->separator != ' ') ||
                       (table->pairs > 1 && table->pairs + 1 >= table->rows);
    if (is_doubtful)
        data_fail(table->lines->from,
                  "it is doubtful: its first column could be row numbers, or values\n"
                  "hint: give --skip-columns 1 to leave it out, or --skip-columns 0 to read it");
}

data_array data_read_text(const data_source *from)
{
    text_lines lines = text_open(
        from, skip_rows ? (size_t)oclab_integer("--skip-rows", skip_rows, 0, INT_MAX) : 0);
    text_table table = {
        .lines = &lines,
        .skipped_columns =
            skip_columns ? (long)oclab_integer("--skip-columns", skip_columns, 0, INT_MAX) : -1,
        .marks.decimal = decimal_mark(),
        .array.type = from->wanted.type,
    };
    bool is_list = text_is_list(lines.next);
    if (is_list) {
        text_cut_list(&table);
    } else {
        table.separator = text_find_separator(lines.next, table.marks.decimal == ',');
        text_cut_cells(&table);
    }
    free(lines.block);

    if (table.rows == 0 && table.title.mistake.line)
        data_fail(from, "it has no row of numbers: in line %zu, %s is not one",
                  table.title.mistake.line, table.title.mistake.text.text);
    if (table.rows == 0)
        data_fail(from, "it has no numbers");
    text_require_no_title_among_rows(&table);
    require_clear_marks(&table, is_list);
    require_clear_commas(&table);
    require_clear_columns(&table);

    bool is_flat = table.is_ragged ||
                   (from->wanted.form < DATA_MATRIX && (table.rows == 1 || table.widest == 1));
    table.array.shape = is_flat ? (data_shape){1, {table.array.count}}
                                : (data_shape){2, {table.rows, table.widest}};
    table.array.header_cells = table.title.last_cell;
    return table.array;
}

// A float always shows that its point is decimal, as 2.0 and 1.1250 do, so no reader need doubt it.
static char *append_value(char *end, scalar_type type, const void *value)
{
    scalar_text shown = scalar_print(type, value);
    const char *more = type.kind != TYPE_FLOAT                  ? ""
                       : !strpbrk(shown.text, ".en")            ? ".0"
                       : numeral_could_be_thousands(shown.text) ? "0"
                                                                : "";
    return stpcpy(stpcpy(end, shown.text), more);
}

void data_write_text(oclab_output *file, data_array array, char separator)
{
    char block[1 << 16], *end = block;
    for (size_t i = 0; i < array.count; i++) {
        bool ends_row = (i + 1) % (array.count / array.shape.sides[0]) == 0;
        end = append_value(end, array.type, data_at(array, i));
        *end++ = (char)(ends_row ? '\n' : separator);
        if (end + 2 * sizeof(scalar_text) > block + sizeof block || i + 1 == array.count) {
            oclab_output_write(file, block, (size_t)(end - block));
            end = block;
        }
    }
}
