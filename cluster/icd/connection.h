// Talking to the nodes. One lock guards the whole driver, MPI included; a thread that waits lets
// go of it between polls.
#ifndef ICD_CONNECTION_H
#define ICD_CONNECTION_H

#include "link.h"
#include "objects.h"

// Holds the lock until the end of the enclosing block.
#define LOCKED __attribute__((cleanup(unlock_driver), unused)) const bool locked = lock_driver()
bool lock_driver(void);
void unlock_driver(const bool *locked);

// Starts the nodes and fills the_platform, once. False outside `oclab-cluster run`.
bool connect_to_nodes(void);

// Waits for news from the nodes or from another thread. Call it in a loop that tests for the news.
void await_news(void);

// Starts and ends the commands that can be, and wakes the threads that wait.
void spread_news(void);

// It, and the threads that it starts, leave signals to the application's.
void start_thread(void *(*function)(void *nothing));

// callbacks.c. Runs `function` soon, on another thread and without the lock.
void call_later(link_callback *function, void *context);

// Waits for those that are due, and returns `status`. Call it without the lock. OpenCL allows a
// callback to come after the wait for its event has ended, but programs don't expect that.
cl_int after_callbacks(cl_int status);

typedef struct listener {
    void (*hear)(struct listener *self, cl_int status, message *reply);
} listener;

// `told` gets the reply. It is NULL for a request that has none.
message begin_request(cl_device_id device, operation wanted, listener *told);
void send_request(const node *to, message *request);
void release_on(cl_device_id device, size_t id);

// A listener for a caller that waits. Free `reply` afterwards.
typedef struct {
    listener listener;
    bool has_come;
    cl_int status;
    message reply;
} answer;

listener *expect(answer *awaited);
cl_int await_answer(answer *awaited);

// Sends a request that was begun with expect(awaited), and waits.
cl_int ask(cl_device_id device, message *request, answer *awaited);

// launcher.c. Asks `oclab-cluster run` for nodes, and joins them as rank 0.
void join_job(void);
void report_joined(void);

#endif
