// Reading the text of --function.
#ifndef THROOT_PARSE_H
#define THROOT_PARSE_H

#include "expression.h"

enum { DEEPEST_NESTING = 50 };

// Parses arithmetic in x. A mistake fails the program. Release the result with free().
expression *parse_expression(const char *text);

#endif
