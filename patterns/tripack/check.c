#include "check.h"

void check_map(size_t rows, const uint32_t *map)
{
    for (size_t column = 0, k = 0; column < rows; column++)
        for (size_t row = 0; row <= column; row++, k++)
            if (map[k] != row * rows + column)
                oclab_fail("make_map is wrong: map[%zu] is %u, not %zu", k, map[k],
                           row * rows + column);
}

// Values are only moved, so they must match to the bit, even a NaN.
static void require_same(const char *what, size_t i, double got, double expected)
{
    union {
        double value;
        uint64_t bits;
    } one = {got}, other = {expected};
    if (one.bits != other.bits)
        oclab_fail("%s[%zu] is %.17g, not %.17g", what, i, got, expected);
}

void check_gather(matrix square, const double *packed)
{
    for (size_t column = 0, k = 0; column < square.rows; column++)
        for (size_t row = 0; row <= column; row++, k++)
            require_same("gather is wrong: packed", k, packed[k],
                         square.values[row * square.rows + column]);
}

void check_scatter(matrix packed, const double *square)
{
    for (size_t row = 0, i = 0; row < packed.rows; row++)
        for (size_t column = 0; column < packed.rows; column++, i++)
            require_same("scatter is wrong: matrix", i, square[i],
                         column < row ? 0 : packed.values[packed_size(column) + row]);
}
