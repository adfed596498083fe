// Random integer expressions that have no undefined behaviour, for the two kernel generators. They
// are made of the variables v0 to v7, each of which has the type of its number.
#ifndef FPGA_EXPRESSIONS_H
#define FPGA_EXPRESSIONS_H

#include <oclab/base.h>

enum { VARIABLES = 8, TYPES = 8, UINT = 4 };

extern const char *const types[TYPES];
extern const char *lanes, *first_lane; // "" for scalars
extern oclab_random generator;

int below(int limit);
void print_expression(int type, int depth);
void print_condition(const char *keyword);

#endif
