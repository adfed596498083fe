#include "message.h"

#include <string.h>

void put_bytes(message *to, const void *bytes, size_t size)
{
    enum { TYPICAL_SIZE = 256 };
    size_t needed = to->size + size;
    to->bytes =
        oclab_reserve(to->bytes, &to->capacity, needed > TYPICAL_SIZE ? needed : TYPICAL_SIZE, 1);
    if (size > 0)
        memcpy(to->bytes + to->size, bytes, size);
    to->size = needed;
}

void put_number(message *to, size_t number)
{
    PUT(to, number);
}

void put_blob(message *to, const void *bytes, size_t size)
{
    put_number(to, size);
    put_bytes(to, bytes, size);
    put_bytes(to, "", 1);
}

void put_text(message *to, const char *text)
{
    put_blob(to, text, text ? strlen(text) : 0);
}

static const char *advance(message *from, size_t size)
{
    if (size > from->size - from->taken)
        oclab_fail("a message is too short: do all hosts have the same build of oclab?");
    from->taken += size;
    return from->bytes + from->taken - size;
}

void take_bytes(message *from, void *bytes, size_t size)
{
    memcpy(bytes, advance(from, size), size);
}

size_t take_number(message *from)
{
    size_t number;
    TAKE(from, number);
    return number;
}

blob take_blob(message *from)
{
    size_t size = take_number(from);
    blob taken = {advance(from, size), size};
    advance(from, 1);
    return taken;
}

message message_move(message *original)
{
    message moved = *original;
    *original = (message){0};
    return moved;
}

void message_free(message *used)
{
    free(message_move(used).bytes);
}
