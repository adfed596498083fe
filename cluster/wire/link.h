// Messages and bulk data over MPI, without ever blocking. Only one thread may be in here at once.
#ifndef WIRE_LINK_H
#define WIRE_LINK_H

#include "layout.h"
#include "message.h"
#include <time.h>

extern int link_rank, link_size;

void link_open(void);
void link_close(void);

// Takes over the message. Those to one rank arrive in order.
void link_send(int rank, message *outgoing);

// A tag that pairs the two ends of one bulk transfer.
int link_new_tag(void);

typedef void link_callback(void *context);

// Each moves the bytes of `shape`, whose first is at `first`, and then calls `done`.
void link_send_bulk(int rank, int tag, const void *first, layout shape, link_callback *done,
                    void *context);
void link_receive_bulk(int rank, int tag, void *first, layout shape, link_callback *done,
                       void *context);

// Moves transfers along, and hands a message that has come to `handle`, which may keep it with
// message_move(). True if a send or a transfer ended.
bool link_poll(void (*handle)(message *incoming));

// Whether a send or a transfer is under way.
bool link_busy(void);

// Tells link_rest() that something happened, so that more may follow soon.
void link_note_activity(void);

// Tells it to rest as if that long had passed already, until the next send. Each poll takes some
// microseconds from a kernel on the same core.
void link_expect_wait(double seconds);

// MPI has no call that sleeps until a message comes, so a caller polls and rests in turns.
// False means "call link_yield(), and poll again". Otherwise `until` is a time on CLOCK_MONOTONIC.
bool link_rest(struct timespec *until);

// Any thread may call this one.
void link_yield(void);

// Lets other threads run for a moment, in a loop that waits for MPI alone.
void link_pause(void);

struct timespec time_after(double seconds);

#endif
