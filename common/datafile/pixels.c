// What the picture formats share. A sample is one channel of one pixel.
#include "formats.h"

#include <math.h>

data_shape data_picture_shape(size_t rows, size_t columns, size_t channels)
{
    return (data_shape){channels == 1 ? 2 : 3, {rows, columns, channels}};
}

size_t data_channels(data_shape picture)
{
    return picture.rank > 2 ? picture.sides[2] : 1;
}

void data_fit_channels(const data_source *from, data_array *picture, size_t largest_sample)
{
    data_array old = *picture;
    size_t had = data_channels(old.shape), wanted = from->wanted.lanes, size = old.type.size;
    if (had == wanted || (wanted != 3 && wanted != 4))
        return;
    *picture = data_allocate(from, old.type,
                             data_picture_shape(old.shape.sides[0], old.shape.sides[1], wanted));

    bool is_grey = had < 3, has_alpha = had % 2 == 0;
    for (size_t pixel = 0; pixel < old.count / had; pixel++) {
        for (size_t colour = 0; colour < 3; colour++)
            memcpy(data_at(*picture, pixel * wanted + colour),
                   data_at(old, pixel * had + (is_grey ? 0 : colour)), size);
        const void *alpha = has_alpha ? data_at(old, pixel * had + had - 1) : &largest_sample;
        if (wanted == 4)
            memcpy(data_at(*picture, pixel * wanted + 3), alpha, size);
        else if (memcmp(alpha, &largest_sample, size) != 0)
            data_fail(from, "it has transparent pixels, which need a vector of four lanes");
    }
    free(old.values);
}

data_array data_samples(const char *name, data_array picture)
{
    bool is_deep = picture.type.kind == TYPE_UNSIGNED && picture.type.size == 2;
    data_array samples = picture;
    samples.type = (scalar_type){TYPE_UNSIGNED, is_deep ? 2 : 1};
    samples.values = oclab_allocate(samples.count, samples.type.size);
    for (size_t i = 0; i < picture.count; i++) {
        scalar_value value = scalar_load(picture.type, data_at(picture, i));
        if (value.kind == TYPE_FLOAT)
            value.real = rint(value.real);
        if (!scalar_store(samples.type, data_at(samples, i), value))
            oclab_fail("%s: element %zu is %s, but a pixel holds 0 to 255\n"
                       "hint: clamp the values, or write them as .npy",
                       oclab_quote(name).text, i,
                       scalar_print(picture.type, data_at(picture, i)).text);
    }
    data_swap_bytes(samples);
    return samples;
}
