#include "cells.h"

#include <stdio.h>
#include <string.h>

static void replace_all(char *text, const char *old, const char *same_length)
{
    for (char *found = text; (found = strstr(found, old));)
        for (const char *next = same_length; *next; next++)
            *found++ = *next;
}

// The "[1,]" before a row of a matrix that R prints, or the "[7]" before part of a vector.
static int r_label_length(const char *text)
{
    int length = 0;
    if (sscanf(text, " [%*[0-9],]%n", &length) == 0 && length == 0)
        sscanf(text, " [%*[0-9]] %n%*c", &length);
    return length > 0 && text[length] && text[length] != ']' ? length : 0;
}

// Blanks out what only decorates the numbers. Parentheses inside a line stay, and are refused:
// an accountant's (12) means -12.
static void strip_decoration(char *text)
{
    if (text[strspn(text, " \t")] == '#')
        text[0] = '\0';
    memset(text, ' ', (size_t)r_label_length(text));

    size_t opening = strspn(text, " abcdefghijklmnopqrstuvwxyz."); // as in "np.array("
    if (text[opening] == '(')
        memset(text, ' ', opening + 1);
    char *closing = strrchr(text, ')');
    if (closing && closing[1 + strspn(closing + 1, " ")] == '\0')
        *closing = ' ';

    replace_all(text, "[", " ");
    replace_all(text, "]", " ");
    replace_all(text, "\u00A0", "  ");  // a no-break space
    replace_all(text, "\u2212", "  -"); // a typographic minus
}

// As in "1,5 2,5": spaces part the numbers, and no comma has one beside it.
static bool has_spaces_and_decimal_commas(const char *text)
{
    text += strspn(text, " ");
    const char *space = strchr(text, ' ');
    return text[strspn(text, "0123456789+-eE, ")] == '\0' && space && space[strspn(space, " ")] &&
           !strstr(text, ", ") && !strstr(text, " ,");
}

static char find_separator(const char *text, char previous)
{
    bool quoted = false, has_tab = previous == '\t' && strchr(text, '\t'), has_comma = false;
    for (const char *c = text; *c; c++) {
        quoted ^= *c == '"';
        if (!quoted && *c == ';')
            return ';';
        // A tab next to a comma, or before the first cell of a CSV line, is only padding.
        has_tab |= !quoted && *c == '\t' && c > text && c[-1] != ',' && c[-1] != '\t' && c[1];
        has_comma |= !quoted && *c == ',';
    }
    if (has_comma && has_tab)
        return '\t';
    return has_comma && !has_spaces_and_decimal_commas(text) ? ',' : ' ';
}

cell_cutter start_cutting(char *line, char previous)
{
    strip_decoration(line);
    return (cell_cutter){line, find_separator(line, previous), false};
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
