// A message: values appended by the sender, and taken in the same order by the receiver.
// Values travel as they lie in memory, so all hosts must share a word size and a byte order.
#ifndef WIRE_MESSAGE_H
#define WIRE_MESSAGE_H

#include <oclab/base.h>

typedef struct {
    char *bytes;
    size_t size, capacity, taken;
} message;

// Bytes inside a message. A NUL follows them, so text can be used as it is.
typedef struct {
    const char *bytes;
    size_t size;
} blob;

void put_bytes(message *to, const void *bytes, size_t size);
void put_number(message *to, size_t number);
void put_blob(message *to, const void *bytes, size_t size);
void put_text(message *to, const char *text); // NULL counts as ""

void take_bytes(message *from, void *bytes, size_t size);
size_t take_number(message *from);
blob take_blob(message *from);

#define PUT(to, value) put_bytes(to, &(value), sizeof(value))
#define TAKE(from, value) take_bytes(from, &(value), sizeof(value))

// Hands over the contents and leaves the original empty.
message message_move(message *original);

void message_free(message *used);

#endif
