#include "value.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// 9007199254740993 would come back as 9007199254740992.
static bool is_changed_integer(const char *text, double value)
{
    if (fabs(value) < 1e15)
        return false;
    text += strspn(text, "+-0");
    size_t digits = strspn(text, "0123456789");
    size_t length = digits;
    const char *fraction = text + digits + (text[digits] == '.');
    if (fraction[strspn(fraction, "0")] != '\0')
        return false;
    while (digits > 0 && text[digits - 1] == '0')
        digits--;
    if (digits <= DBL_DIG)
        return false;
    char exact[DBL_MAX_10_EXP + 2];
    snprintf(exact, sizeof exact, "%.0f", fabs(value));
    return strlen(exact) != length || strncmp(exact, text, length) != 0;
}

value_status parse_value(char *text, double *value)
{
    if (strcmp(text, "0") == 0) { // half of the matrix
        *value = 0;
        return VALUE_OK;
    }
    char *end, *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    errno = 0;
    *value = strtod(text, &end);
    bool out_of_range = errno == ERANGE && (*value == 0 || isinf(*value));
    value_status status =
        out_of_range || is_changed_integer(text, *value) ? VALUE_INEXACT : VALUE_OK;
    if (comma)
        *comma = ',';
    return end == text || *end != '\0' ? VALUE_NOT_A_NUMBER : status;
}

bool starts_like_a_number(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, " \t+-.($€£")]);
}

bool is_missing_value(const char *text)
{
    char cell[32] = "";
    sscanf(text, "%31[^ \t,;]", cell);
    return matches("NA", cell) || matches("#NV", cell) || matches("#[A-Z]/[A-Z]", cell) ||
           matches("#*[A-Z0][!?]", cell) || matches("*[a-z]:5[0-9][0-9]", cell);
}

void print_value(double value)
{
    if (value != 0 && fabs(value) < 1e15 && value == trunc(value)) { // much faster than %g
        printf("%lld", (long long)value);
        return;
    }
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fputs(text, stdout);
}
