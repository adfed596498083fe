#include "lines.h"

#include "value.h"
#include <ctype.h>
#include <oclab/base.h>
#include <string.h>

// Turns CRLF and CR into LF.
static int next_character(line_reader *in)
{
    int next = getc_unlocked(in->stream);
    if (next == '\r' && (next = getc_unlocked(in->stream)) != '\n') {
        ungetc(next, in->stream);
        next = '\n';
    }
    if (next == '\0')
        oclab_fail("line %zu has a NUL byte: this is not a text file", in->newlines + 1);
    in->newlines += next == '\n';
    return next;
}

// In the matrix [[1, 2], [0, 3]], the brackets say where a row ends. A vector has no rows, so a
// long one is cut after any number: at a comma only if no other separator comes.
static bool ends_row(const line_reader *in, int next)
{
    if (in->is_vector && in->length > LONGEST_LINE / 2 &&
        isdigit((unsigned char)in->text[in->length - 1]))
        return strchr(in->length > LONGEST_LINE * 3 / 4 ? "\n\t ;," : "\n\t ;", next);
    return next == (in->open_brackets > 1 && !in->is_vector ? ']' : '\n');
}

static bool read_text(line_reader *in)
{
    in->number = in->newlines + 1;
    in->length = 0;
    int next, before = '='; // the last character that showed; a # stays to the end of its line
    for (bool ended = false; !ended && (next = next_character(in)) != EOF;) {
        if (in->length == LONGEST_LINE)
            oclab_fail("line %zu is too long: the limit is %d rows, of 2 MiB each", in->number,
                       MOST_ROWS);
        ended = before == '#' ? next == '\n' : ends_row(in, next);
        in->open_brackets += next == '[' && strchr(in->open_brackets > 0 ? "=[]," : "=(", before);
        in->open_brackets -= next == ']' && in->open_brackets > 0;
        before = next > ' ' && before != '#' ? next : before;
        if (!ended)
            in->text[in->length++] = (char)(next == '\n' ? ' ' : next);
    }
    in->text[in->length] = '\0';
    return next != EOF || in->length > 0;
}

// These formats mix sizes or places with their values, so they would be misread.
static void refuse_other_formats(line_reader *in)
{
    if (matches("%%MatrixMarket*", in->text))
        oclab_fail("this is a Matrix Market file: save it as rows of numbers");
    in->octave_variables += matches("# name: *", in->text);
    bool is_plain = matches("# type: matrix", in->text) ||
                    matches("# type: float matrix", in->text) || matches("#*scalar", in->text);
    if (matches("# type: *", in->text) && in->octave_variables > is_plain)
        oclab_fail("line %zu: this Octave file is not one plain matrix: use csvwrite", in->number);
}

// The length of R's "[1,]" or "[7]", of "M =", or of the comma between two lists.
static int label_length(const line_reader *in)
{
    int length = 0;
    if (sscanf(in->text, " [%*[0-9],]%n", &length) == 0 && length == 0)
        sscanf(in->text, " [%*[0-9]] %n", &length);
    if (length > 0 && !strchr("],)", in->text[length]))
        return length;
    length = in->text[0] == ',' && in->open_brackets > 0;
    sscanf(in->text, " %*[A-Za-z0-9_] =%n", &length);
    return length;
}

// As in "np.array(...)". Other parentheses stay, and are refused: an accountant's (12) means -12.
static void strip_parentheses(line_reader *in)
{
    size_t opening = strspn(in->text, " abcdefghijklmnopqrstuvwxyz.");
    bool opens = in->text[opening] == '(';
    memset(in->text, ' ', opens ? opening + 1 : 0);
    char *closing = strrchr(in->text, ')'), *type = strstr(in->text, "dtype=");
    bool closes = closing && !closing[1 + strspn(closing + 1, " ")] && !strchr(in->text, '(');
    if (closes)
        *(type ? type : closing) = '\0';
    in->is_enclosed = opens && closes && !strchr(in->text, '[');
}

bool read_line(line_reader *in)
{
    if (!read_text(in))
        return false;
    oclab_progress_add(in->length + 1);
    if (!starts_like_a_number(in->text))
        refuse_other_formats(in);
    const char *start = in->text + strspn(in->text, " \t");
    if (*start == '#' && !is_missing_value(start))
        in->text[0] = '\0';
    if (strchr(in->text, '['))
        memset(in->text, ' ', (size_t)label_length(in));
    strip_parentheses(in);
    return true;
}
