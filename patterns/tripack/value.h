// One number as text.
#ifndef TRIPACK_VALUE_H
#define TRIPACK_VALUE_H

typedef enum { VALUE_OK, VALUE_NOT_A_NUMBER, VALUE_INEXACT } value_status;

// A number that a double would change, other than by rounding a fraction, is VALUE_INEXACT.
value_status parse_value(const char *text, double *value);

// Prints the fewest digits, from 15 up, that read back as the same double.
void print_value(double value);

#endif
