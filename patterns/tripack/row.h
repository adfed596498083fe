// Reading the cells of one line as numbers.
#ifndef TRIPACK_ROW_H
#define TRIPACK_ROW_H

#include "lines.h"
#include <oclab/base.h>

// What a row can show about how it was written. In 1.200 and 1,200 the mark could mean thousands.
enum {
    POINT,        // 1.5 or 1.200
    COMMA,        // 1,5 or 1,200
    FRACTION,     // 1.5 or 0.200, where the mark can only be decimal
    FOREIGN_MARK, // a point between semicolons, or a comma between anything else
    PADDED,       // 1.200, whose last 0 only a fixed number of decimals would give
    WHOLE,        // 5, which a fixed number of decimals would not give
    SPLIT,        // commas part the values
    ENCLOSED,     // (13)
    SIGN_COUNT
};

typedef struct {
    size_t line, cells, count, numbers_at_end; // `count` leaves out the cells that are words
    double *values;                            // which last until the next row is read
    bool starts_empty, has_separator, is_named, has_mistake, shows[SIGN_COUNT];
    bool is_data; // it starts like a number, so it is no title
    size_t column;
    oclab_quoted word; // in that column: the first mistake, or else the name
} row;

row parse_row(line_reader *in);

OCLAB_NORETURN void fail_at_word(const row *place);

#endif
