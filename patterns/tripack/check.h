// What each kernel should give, by sequential loops. The first wrong element fails the program.
#ifndef TRIPACK_CHECK_H
#define TRIPACK_CHECK_H

#include "matrix.h"

void check_map(size_t rows, const uint32_t *map);
void check_gather(matrix square, const double *packed);
void check_scatter(matrix packed, const double *square);

#endif
