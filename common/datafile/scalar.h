// Numbers of any of C's types: in memory, from one type to another, and as text.
#ifndef DATAFILE_SCALAR_H
#define DATAFILE_SCALAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_FLOAT,
    TYPE_OPAQUE, // a struct, which is only bytes to us
} type_kind;

typedef struct {
    type_kind kind;
    size_t size;
} scalar_type;

// A number in the widest type of its kind.
typedef struct {
    type_kind kind;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
    };
} scalar_value;

scalar_value scalar_load(scalar_type type, const void *from);

// False if the type cannot hold the value. Only a double is ever rounded, to a float.
bool scalar_store(scalar_type type, void *to, scalar_value value);

double scalar_as_double(scalar_value value);

// As OpenCL C calls it, with its article: "a uint".
const char *scalar_type_name(scalar_type type);

// With as many digits as it takes to read the same value back.
typedef struct {
    char text[32];
} scalar_text;
scalar_text scalar_print(scalar_type type, const void *from);

#endif
