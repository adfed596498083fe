#include "course.h"

#include <stdarg.h>

static void **pool;
static size_t pool_count, pool_capacity;

void *keep(void *allocation)
{
    pool = oclab_reserve(pool, &pool_capacity, pool_count + 1, sizeof *pool);
    return pool[pool_count++] = allocation;
}

size_t pool_mark(void)
{
    return pool_count;
}

void pool_release(size_t mark)
{
    while (pool_count > mark)
        free(pool[--pool_count]);
}

char *format(const char *layout, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, layout);
    if (vasprintf(&text, layout, arguments) < 0)
        oclab_fail("out of memory");
    va_end(arguments);
    return keep(text);
}

void push(list *to, const char *item)
{
    if (to->count + 2 > to->capacity) {
        to->capacity = 2 * to->capacity + 8;
        const char **larger = keep(oclab_allocate(to->capacity, sizeof *larger));
        for (size_t i = 0; i < to->count; i++)
            larger[i] = to->items[i];
        to->items = larger;
    }
    to->items[to->count++] = item;
    to->items[to->count] = NULL;
}

bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcmp(text + length - tail, ending) == 0;
}
