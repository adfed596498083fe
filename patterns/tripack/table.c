#include "table.h"

#include "value.h"

enum { MOST_SKIPPED = 16 << 20 }; // bytes between two rows

bool counts_from(double start, const double *values, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        if (values[i * stride] != start + (double)i)
            return false;
    return count > 0;
}

// The rows so far turn out to be titles, as "Table 1" and "0 1 2" may, when a wider one follows.
static void drop_titles(table *found, const row *next, bool is_vector)
{
    const row *first = &found->first;
    bool were_words = first->is_named && !first->is_data &&
                      (next->count > first->count || (!next->is_named && first->count == 1));
    bool was_header = !first->is_named && !is_vector && found->rows == 1 &&
                      (first->count > 1 || next->is_named) && next->cells == first->count + 1 &&
                      counts_from(found->values[0] != 0, found->values, first->count, 1);
    row title = found->title.line > first->line ? found->title : *first;
    if (was_header)
        title = (row){.starts_empty = true, .cells = next->cells};
    if (were_words || was_header)
        *found = (table){.values = found->values, .capacity = found->capacity, .title = title};
}

static void require_same_form(const table *found, const row *next, bool is_vector)
{
    const row *first = &found->first;
    if (!next->is_named && first->is_named && first->is_data)
        oclab_fail("line %zu lacks a name or a value that line %zu has", next->line, first->line);
    if (next->is_named != first->is_named || (is_vector && next->is_named && next->count > 1))
        fail_at_word(next->is_named ? next : first);
    if (!is_vector && next->count != first->count)
        oclab_fail("row %zu (line %zu) has %zu columns, but row 1 has %zu", found->rows + 1,
                   next->line, next->count, first->count);
    if (is_vector ? found->count + next->count > packed_size(MOST_ROWS)
                  : found->rows > MOST_ROWS || next->count > MOST_ROWS + 1)
        oclab_fail("too many values at line %zu: the limit is %d rows", next->line, MOST_ROWS);
}

static void add_row(table *found, row next, bool is_vector)
{
    drop_titles(found, &next, is_vector);
    bool has_two_columns = found->title.starts_empty && found->title.cells == 2;
    if (is_vector && has_two_columns && !next.is_named && next.has_separator && next.cells <= 2) {
        next.is_named = next.is_data = true; // the number under the blank corner
        next.shows[SPLIT] = false;
        next.values++;
        next.count = 1;
    }
    if (found->rows == 0)
        found->first = next;
    require_same_form(found, &next, is_vector);

    found->values =
        oclab_reserve(found->values, &found->capacity, found->count + next.count, sizeof(double));
    memcpy(found->values + found->count, next.values, next.count * sizeof(double));
    found->count += next.count;
    found->lines[is_vector ? 0 : found->rows] = next.line;
    found->rows++;
    found->pairs += next.count == 2;
    found->short_rows += next.count <= 2;
    for (int sign = 0; sign < SIGN_COUNT; sign++)
        if (next.shows[sign] && !found->first_with[sign])
            found->first_with[sign] = next.line;
}

static void require_clear_marks(const size_t *first_with, char decimal)
{
    size_t point = first_with[POINT], comma = first_with[COMMA];
    if ((point || decimal == '.') && (comma || decimal == ','))
        oclab_fail("line %zu has another decimal mark: use one kind, and no thousands separators",
                   point > comma ? point : comma);
    bool is_odd = first_with[FOREIGN_MARK] || (first_with[PADDED] && first_with[WHOLE]);
    if (is_odd && !first_with[FRACTION] && !decimal)
        oclab_fail("line %zu is doubtful: a number like 1%c200 could be a fraction or a thousand\n"
                   "hint: save the file without thousands separators, or use --decimal",
                   point ? point : comma, point ? '.' : ',');
}

static void require_sound_table(const table *found, bool is_vector)
{
    if (found->title.has_mistake && found->title.line > found->first.line)
        fail_at_word(&found->title);
    if (found->rows == 0)
        oclab_fail("the input has no numbers");
    // Parentheses around a row or a whole vector are harmless: tripack prints them itself.
    if (found->first_with[ENCLOSED] && (is_vector ? found->rows > 1 : found->count == 1))
        oclab_fail("line %zu is in parentheses, which could be an accountant's minus",
                   found->first_with[ENCLOSED]);
}

table read_table(const char *path, bool is_vector, char decimal)
{
    static line_reader in;
    table found = {0};
    in.stream = oclab_text_stream(path);
    in.is_vector = is_vector;
    in.commas_are_decimal = is_vector && decimal == ',';
    for (size_t skipped = 0; read_line(&in);) {
        row next = parse_row(&in);
        skipped = next.has_mistake || next.count == 0 ? skipped + in.length + 1 : 0;
        if (skipped > MOST_SKIPPED)
            oclab_fail("too much text without numbers at line %zu: the limit is 16 MiB", in.number);

        bool is_at_top = found.rows == 0 || (found.first.is_named && !found.first.is_data);
        // A matrix that lost a row to the titles is no longer square, but a vector might still fit.
        bool looks_like_data = next.is_data || (is_vector && next.numbers_at_end > 1);
        if (next.has_mistake && (looks_like_data || (found.rows > 0 && !found.first.is_named)))
            fail_at_word(&next);
        // pandas numbers its columns from 0, and R from 1.
        bool is_header = is_at_top && next.starts_empty && next.count > 1 &&
                         counts_from(next.values[1] != 0, next.values + 1, next.count - 1, 1);
        if (next.has_mistake || is_header)
            found.title = next;
        else if (next.count > 0)
            add_row(&found, next, is_vector);
    }
    fclose(in.stream);
    require_sound_table(&found, is_vector);
    require_clear_marks(found.first_with, decimal);
    return found;
}
