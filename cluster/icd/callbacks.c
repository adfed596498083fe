// The application's callbacks run in order on a thread of their own, so a slow one holds up
// nothing.
#include "connection.h"

#include <pthread.h>

// A callback may be waiting for a lock that the thread which waits for it holds.
static const double PATIENCE_SECONDS = 1;

typedef struct later {
    STAILQ_ENTRY(later) entry;
    link_callback *function;
    void *context;
} later;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static STAILQ_HEAD(, later) due = STAILQ_HEAD_INITIALIZER(due);
static size_t added_count, finished_count;
static _Thread_local bool is_callback_thread;

static void *run_callbacks(void *nothing)
{
    is_callback_thread = true;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (STAILQ_EMPTY(&due))
            pthread_cond_wait(&changed, &lock);
        later *call = STAILQ_FIRST(&due);
        STAILQ_REMOVE_HEAD(&due, entry);
        pthread_mutex_unlock(&lock);
        call->function(call->context);
        free(call);
        pthread_mutex_lock(&lock);
        finished_count++;
        pthread_cond_broadcast(&changed);
    }
    return nothing;
}

void call_later(link_callback *function, void *context)
{
    later *call = oclab_allocate(1, sizeof *call);
    *call = (later){.function = function, .context = context};
    pthread_mutex_lock(&lock);
    if (added_count++ == 0)
        start_thread(run_callbacks);
    STAILQ_INSERT_TAIL(&due, call, entry);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

cl_int after_callbacks(cl_int status)
{
    struct timespec until = time_after(PATIENCE_SECONDS);
    pthread_mutex_lock(&lock);
    for (size_t awaited = added_count; !is_callback_thread && finished_count < awaited;)
        if (pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &until) != 0)
            break;
    pthread_mutex_unlock(&lock);
    return status;
}
