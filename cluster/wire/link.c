#include "link.h"

#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <unistd.h>

// Tag 0 is for MPI_Comm_create_group, whose messages Open MPI 4 lets a probe see.
enum { MESSAGE_TAG = 1, LARGEST_COUNT = 1 << 30 };

// A rest is a small share of the time already spent waiting, so it delays little, however long
// the wait. Only bulk data needs constant polling: MPI moves it no further between polls.
static const double SPIN_SECONDS = 300e-6, REST_SHARE = 1.0 / 32, LONGEST_REST = 2e-3;
static const double LONGEST_REST_IN_TRANSFER = 100e-6, SLOWEST_BYTES_PER_SECOND = 100e6;
static const double SLOW_YIELD = 1e-3, LONGEST_CROWDED_SPELL = 0.25;

int link_rank, link_size;

typedef struct {
    link_callback *done;
    void *context;
} completion;

static struct {
    MPI_Request *requests;
    completion *completions;
    size_t count, request_capacity, completion_capacity;
} pending;

static double last_activity, transfers_due, expected_wait;
static _Atomic double crowded_until;
static int last_tag = MESSAGE_TAG, largest_tag;

void link_open(void)
{
    int provided, found, *limit;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED)
        oclab_fail("this MPI was built without support for threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &link_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link_size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &limit, &found);
    largest_tag = *limit;
}

void link_close(void)
{
    MPI_Waitall((int)pending.count, pending.requests, MPI_STATUSES_IGNORE);
    MPI_Finalize();
}

int link_new_tag(void)
{
    last_tag = last_tag < largest_tag ? last_tag + 1 : MESSAGE_TAG + 1;
    return last_tag;
}

void link_note_activity(void)
{
    last_activity = oclab_now();
}

void link_expect_wait(double seconds)
{
    expected_wait = seconds;
}

static MPI_Request *new_request(size_t bytes, link_callback *done, void *context)
{
    link_note_activity();
    expected_wait = 0;
    transfers_due = fmax(transfers_due, last_activity) + (double)bytes / SLOWEST_BYTES_PER_SECOND;

    size_t count = ++pending.count;
    pending.requests =
        oclab_reserve(pending.requests, &pending.request_capacity, count, sizeof(MPI_Request));
    pending.completions =
        oclab_reserve(pending.completions, &pending.completion_capacity, count, sizeof(completion));
    pending.completions[count - 1] = (completion){done, context};
    return &pending.requests[count - 1];
}

void link_send(int rank, message *outgoing)
{
    message sent = message_move(outgoing);
    if (sent.size > INT_MAX)
        oclab_fail("a program or an argument is too large to send: the limit is 2 GiB");
    MPI_Isend(sent.bytes, (int)sent.size, MPI_BYTE, rank, MESSAGE_TAG, MPI_COMM_WORLD,
              new_request(sent.size, free, sent.bytes));
}

// `count` items, `pitch` bytes apart. MPI counts in ints, so many items go as blocks and a rest.
static MPI_Datatype repeated(MPI_Datatype item, size_t count, size_t pitch)
{
    MPI_Datatype spaced, block, whole;
    MPI_Type_create_resized(item, 0, (MPI_Aint)pitch, &spaced);
    MPI_Type_contiguous(LARGEST_COUNT, spaced, &block);
    size_t rest = count % LARGEST_COUNT;
    MPI_Type_create_struct(2, (int[]){(int)(count / LARGEST_COUNT), (int)rest},
                           (MPI_Aint[]){0, (MPI_Aint)((count - rest) * pitch)},
                           (MPI_Datatype[]){block, spaced}, &whole);
    MPI_Type_free(&block);
    MPI_Type_free(&spaced);
    return whole;
}

typedef struct {
    MPI_Datatype type;
    int count;
} typed_bytes;

static typed_bytes describe(layout shape)
{
    if (layout_bytes(shape) == layout_extent(shape) && layout_bytes(shape) <= INT_MAX)
        return (typed_bytes){MPI_BYTE, (int)layout_bytes(shape)};

    MPI_Datatype row = repeated(MPI_BYTE, shape.width, 1);
    MPI_Datatype slice = repeated(row, shape.rows, shape.row_pitch);
    MPI_Datatype box = repeated(slice, shape.slices, shape.slice_pitch);
    MPI_Type_free(&row);
    MPI_Type_free(&slice);
    MPI_Type_commit(&box);
    return (typed_bytes){box, 1};
}

static void forget(typed_bytes data)
{
    if (data.type != MPI_BYTE)
        MPI_Type_free(&data.type); // MPI keeps it until the transfer ends
}

void link_send_bulk(int rank, int tag, const void *first, layout shape, link_callback *done,
                    void *context)
{
    typed_bytes data = describe(shape);
    MPI_Isend(first, data.count, data.type, rank, tag, MPI_COMM_WORLD,
              new_request(layout_bytes(shape), done, context));
    forget(data);
}

void link_receive_bulk(int rank, int tag, void *first, layout shape, link_callback *done,
                       void *context)
{
    typed_bytes data = describe(shape);
    MPI_Irecv(first, data.count, data.type, rank, tag, MPI_COMM_WORLD,
              new_request(layout_bytes(shape), done, context));
    forget(data);
}

static bool complete_one(void)
{
    int index, finished = false;
    if (pending.count > 0)
        MPI_Testany((int)pending.count, pending.requests, &index, &finished, MPI_STATUS_IGNORE);
    if (!finished)
        return false;

    completion next = pending.completions[index];
    pending.count--;
    pending.requests[index] = pending.requests[pending.count];
    pending.completions[index] = pending.completions[pending.count];
    if (pending.count == 0)
        transfers_due = 0;
    link_note_activity();
    next.done(next.context);
    return true;
}

static void receive_one(void (*handle)(message *incoming))
{
    int found = false, size;
    MPI_Message matched;
    MPI_Status status;
    // A probe that finds nothing reads the network afterwards, so only a second one sees the news.
    for (int attempt = 0; attempt < 2 && !found; attempt++)
        MPI_Improbe(MPI_ANY_SOURCE, MESSAGE_TAG, MPI_COMM_WORLD, &found, &matched, &status);
    if (!found)
        return;

    MPI_Get_count(&status, MPI_BYTE, &size);
    message incoming = {.bytes = oclab_allocate((size_t)size, 1), .size = (size_t)size};
    MPI_Mrecv(incoming.bytes, size, MPI_BYTE, &matched, MPI_STATUS_IGNORE);
    handle(&incoming);
    message_free(&incoming);
    link_note_activity();
}

bool link_poll(void (*handle)(message *incoming))
{
    bool completed = false;
    while (complete_one())
        completed = true;
    receive_one(handle);
    return completed;
}

bool link_busy(void)
{
    return pending.count > 0;
}

struct timespec time_after(double seconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long nanoseconds = now.tv_nsec + (long long)(seconds * 1e9);
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

bool link_rest(struct timespec *until)
{
    double now = oclab_now(), quiet = now - fmax(last_activity, transfers_due);
    if (!link_busy())
        quiet = fmax(quiet, expected_wait);
    if (quiet < SPIN_SECONDS && (now > crowded_until || now < transfers_due))
        return false;
    *until = time_after(fmin(fmax(quiet, SPIN_SECONDS) * REST_SHARE,
                             link_busy() ? LONGEST_REST_IN_TRANSFER : LONGEST_REST));
    return true;
}

// Yielding to a thread that computes costs a whole time slice, while a sleeper is woken at once.
void link_yield(void)
{
    double start = oclab_now();
    sched_yield();
    if (oclab_since(start) < SLOW_YIELD)
        return;
    // One slow yield may be chance, so we stay away for longer only if it keeps happening.
    static _Atomic double spell;
    bool is_again = start < crowded_until + LONGEST_CROWDED_SPELL;
    spell = is_again ? fmin(4 * spell, LONGEST_CROWDED_SPELL) : SLOW_YIELD;
    crowded_until = oclab_now() + spell;
}

void link_pause(void)
{
    if (oclab_now() > crowded_until)
        link_yield();
    else
        usleep(1);
}
