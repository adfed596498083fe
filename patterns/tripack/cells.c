#include "cells.h"

#include "value.h"
#include <string.h>

static void replace_all(char *text, const char *old, const char *same_length)
{
    for (char *found = text; (found = strstr(found, old)); found += strlen(old))
        memcpy(found, same_length, strlen(old));
}

// As in `"name" 1,5 2,5`: there are only numbers, and no comma has a space beside it.
static bool has_decimal_commas(const char *text)
{
    const char *closing_quote = *text == '"' ? strchr(text + 1, '"') : NULL;
    text = closing_quote ? closing_quote + 1 : text;
    return !text[strspn(text, "0123456789+-eE, ")] && !strstr(text, ", ") && !strstr(text, " ,");
}

static char find_separator(const char *text, bool commas_are_decimal)
{
    bool quoted = false, has_tab = false, has_comma = false, has_space = false;
    for (const char *c = text; *c; c++) {
        quoted ^= *c == '"';
        if (!quoted && *c == ';')
            return ';';
        // A tab after a comma, or before the first cell of a CSV line, is only padding.
        has_tab |= !quoted && *c == '\t' && c > text && c[-1] != ',' && c[-1] != '\t' && c[1];
        has_comma |= !quoted && *c == ',';
        has_space |= !quoted && *c == ' ' && c[1] != ' ' && c[1];
    }
    if (has_tab && (has_comma || !starts_like_a_number(text)))
        return '\t';
    if (has_comma && !commas_are_decimal && !(has_space && has_decimal_commas(text)))
        return ',';
    return has_space ? ' ' : '\t';
}

cell_cutter start_cutting(char *line, bool commas_are_decimal)
{
    replace_all(line, "[", " ");
    replace_all(line, "]", " ");
    replace_all(line, "\u2212", "  -"); // a typographic minus
    // A no-break space is a space, except where French groups digits with it, as in 1 200.
    for (char *c = line; (c = strstr(c, "\u00A0")); c += 2)
        if (c == line || !strchr("0123456789", c[-1]) || strspn(c + 2, "0123456789") != 3)
            memset(c, ' ', 2);
    line += strspn(line, " ");
    return (cell_cutter){line, find_separator(line, commas_are_decimal), false};
}

char *next_cell(cell_cutter *cutter)
{
    if (!cutter->rest)
        return NULL;
    char separator = cutter->separator;
    char *start =
        cutter->rest + strspn(cutter->rest, separator == '\t' || separator == ' ' ? " " : " \t");
    char *end = start;
    for (bool quoted = false; *end; end++) {
        quoted ^= *end == '"';
        if (!quoted && (*end == separator || (separator == ' ' && *end == '\t')))
            break;
    }
    cutter->rest = *end ? end + 1 : NULL;
    cutter->was_quoted = *start == '"';
    while (end > start && strchr(" \t\"", end[-1]))
        end--;
    *end = '\0';
    return start + strspn(start, " \"");
}
