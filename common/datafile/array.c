// Making an array for a file's values, filling it, and changing its type.
#include "formats.h"

#include <errno.h>
#include <stdarg.h>

void data_fail(const data_source *from, const char *format, ...)
{
    char cause[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (ferror(from->stream))
        oclab_fail("cannot read %s: %s", from->name.text, strerror(errno));
    oclab_fail("%s: %s", from->name.text, cause);
}

void data_require_room(const data_source *from, double count)
{
    size_t most = from->wanted.most_values;
    if (count > (double)most)
        oclab_fail("%s is larger than the limit of %zu values, or %zu MiB", from->name.text, most,
                   most * from->wanted.type.size >> 20);
}

data_shape_text data_print_shape(data_shape shape)
{
    data_shape_text shown = {""};
    for (size_t i = 0; i < shape.rank; i++)
        sprintf(shown.text + strlen(shown.text), "%s%zu", i > 0 ? "x" : "", shape.sides[i]);
    return shown;
}

data_array data_allocate(const data_source *from, scalar_type type, data_shape shape)
{
    double count = 1; // which cannot overflow
    for (size_t i = 0; i < shape.rank; i++)
        count *= (double)shape.sides[i];
    if (count == 0)
        data_fail(from, "its size is %s, so it is empty", data_print_shape(shape).text);
    data_require_room(from, count);
    return (data_array){type, shape, (size_t)count,
                        .values = oclab_allocate((size_t)count, type.size)};
}

void data_swap_bytes(data_array array)
{
    for (size_t i = 0; array.type.size > 1 && i < array.count; i++) {
        char *low = data_at(array, i), *high = low + array.type.size - 1;
        for (; low < high; low++, high--) {
            char kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

void data_read_rest(const data_source *from, data_array array, bool is_big_endian)
{
    size_t count = fread(array.values, array.type.size, array.count, from->stream);
    if (count < array.count)
        data_fail(from, "it is cut short, after %zu of its %zu values", count, array.count);
    if (getc(from->stream) != EOF)
        data_fail(from, "more follows the %zu values that its header promises", array.count);
    if (is_big_endian)
        data_swap_bytes(array);
}

void data_convert(const data_source *from, data_array *array)
{
    data_array old = *array;
    scalar_type type = from->wanted.type;
    if (type.kind == old.type.kind && type.size == old.type.size)
        return;
    array->type = type;
    array->values = oclab_allocate(old.count, type.size);
    for (size_t i = 0; i < old.count; i++)
        if (!scalar_store(type, data_at(*array, i), scalar_load(old.type, data_at(old, i))))
            data_fail(from, "element %zu is %s, which %s cannot hold", i,
                      scalar_print(old.type, data_at(old, i)).text, scalar_type_name(type));
    free(old.values);
}
