// What the formats share. datafile.c is the place to start reading.
#ifndef DATAFILE_FORMATS_H
#define DATAFILE_FORMATS_H

#include "datafile.h"

typedef struct {
    FILE *stream;
    oclab_quoted name; // for messages
    data_request wanted;
} data_source;

// ---- array.c

__attribute__((noreturn, format(printf, 2, 3))) void data_fail(const data_source *from,
                                                               const char *format, ...);

// Fails if that is more than was asked for.
void data_require_room(const data_source *from, double count);

// Of zeros. Fails if it would be empty or too large.
data_array data_allocate(const data_source *from, scalar_type type, data_shape shape);

// Fills the array with the rest of the file, which must be just as long.
void data_read_rest(const data_source *from, data_array array, bool is_big_endian);

void data_swap_bytes(data_array array);

// Gives the values the type that was asked for.
void data_convert(const data_source *from, data_array *array);

static inline void *data_at(data_array array, size_t i)
{
    return (char *)array.values + i * array.type.size;
}

// ---- pixels.c. A picture has rows and columns, and unless it is grey, 2 to 4 channels.

data_shape data_picture_shape(size_t rows, size_t columns, size_t channels);
size_t data_channels(data_shape picture);

// Grey becomes colour, and an opaque alpha channel comes or goes, to fill a vector's lanes.
void data_fit_channels(const data_source *from, data_array *picture, size_t largest_sample);

// As picture files hold them: bytes, or big-endian ushorts for an array of ushorts.
data_array data_samples(const char *name, data_array picture);

// ---- One file for each format

data_array data_read_npy(const data_source *from);
data_array data_read_text(const data_source *from);
data_array data_read_png(const data_source *from);
data_array data_read_netpbm(const data_source *from);
data_array data_read_matrix_market(const data_source *from);

void data_write_npy(oclab_output *file, data_array array);
void data_write_text(oclab_output *file, data_array array, char separator);
void data_write_png(oclab_output *file, data_array samples);
void data_write_netpbm(oclab_output *file, data_array samples);
void data_write_matrix_market(oclab_output *file, data_array array);

#endif
