#include "row.h"

#include "cells.h"
#include "value.h"

static void note_marks(bool *shows, const char *number, char separator)
{
    number += *number == '-' || *number == '+';
    const char *mark = strpbrk(number, ".,");
    shows[WHOLE] |= !mark && *number != '0' && separator != ' '; // no spreadsheet uses spaces
    if (!mark)
        return;
    shows[*mark == '.' ? POINT : COMMA] = true;
    shows[FOREIGN_MARK] |= (*mark == ',') != (separator == ';');
    if (*number > '0' && mark - number <= 3 && strlen(mark) == 4 && !strpbrk(mark, "eE"))
        shows[PADDED] |= mark[3] == '0';
    else
        shows[FRACTION] = true;
}

// R quotes a row's name, even if that is a number, and never its values.
static bool is_quoted_name(const cell_cutter *cutter, const char *cell)
{
    const char *rest = cutter->rest ? cutter->rest + strspn(cutter->rest, " \t") : "";
    return cutter->was_quoted && !strchr(cell, ',') && *rest && !strchr(rest, '"');
}

static void add_word(row *next, const char *cell, bool is_name)
{
    if (!next->has_mistake) {
        next->word = oclab_quote(cell);
        next->column = next->cells;
    }
    next->is_named |= is_name;
    next->has_mistake |= !is_name;
    next->numbers_at_end = !is_name && starts_like_a_number(cell);
}

row parse_row(line_reader *in)
{
    static double values[LONGEST_LINE + 1];
    row next = {.line = in->number, .values = values, .shows[ENCLOSED] = in->is_enclosed};
    bool lines_up_with_tabs = strstr(in->text, "\t\t");
    cell_cutter cutter = start_cutting(in->text, in->commas_are_decimal);
    size_t used = 0, column = 0;
    for (char *cell; (cell = next_cell(&cutter));) {
        if (!*cell && cutter.separator <= ' ' && next.count > 0 && !in->keeps_empty_cells)
            continue; // tabs that only line up the columns
        column++;
        next.starts_empty |= column == 1 && !*cell;
        next.is_data |= column == 1 && starts_like_a_number(cell);
        if (!*cell) {
            values[used++] = empty_value();
            continue;
        }
        next.cells = column; // so empty cells at the end don't count
        bool is_name = column == 1 && is_quoted_name(&cutter, cell);
        value_status status = is_name ? VALUE_NOT_A_NUMBER : parse_value(cell, &values[used]);
        if (status == VALUE_INEXACT)
            oclab_fail("line %zu, column %zu: a double cannot hold %s", next.line, column,
                       oclab_quote(cell).text);
        if (status == VALUE_OK) {
            next.count = ++used;
            next.numbers_at_end++;
            note_marks(next.shows, cell, cutter.separator);
        } else {
            add_word(&next, cell, is_name || (column == 1 && !next.is_data));
            next.is_data |= in->is_vector && is_missing_value(cell);
        }
    }
    next.has_separator = column > 1;
    next.has_mistake |= next.is_named && next.count == 0;
    bool name_ends_in_number = next.is_named && matches("* *[0-9]'", next.word.text); // a 1,5
    next.shows[SPLIT] = cutter.separator == ',' && (next.count > 1 || name_ends_in_number);
    in->keeps_empty_cells |= next.starts_empty && next.cells > 0 && !lines_up_with_tabs;
    in->commas_are_decimal |= next.count > 1 && next.count == next.cells && cutter.separator != ',';
    return next;
}

void fail_at_word(const row *place)
{
    oclab_fail("line %zu, column %zu: %s is not a number", place->line, place->column,
               place->word.text);
}
