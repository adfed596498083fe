// A thread that waits for a result polls MPI itself, which saves waking another. When nobody
// waits, the driver's own thread keeps commands moving.
#include "connection.h"

#include "distributed.h"
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

// Waking the driver's thread for each command would slow short ones, so after a command it stays
// half awake for a while.
static const double TICK_SECONDS = 1e-3, HALF_AWAKE_SECONDS = 20e-3, FAREWELL_SECONDS = 3;

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER, work = PTHREAD_COND_INITIALIZER;
static enum { UNCONNECTED, CONNECTING, CONNECTED, CLOSING, CLOSED } state;
static _Thread_local bool is_exiting;
static size_t waiting_threads, replies_due;
static bool has_news, driver_thread_sleeps;
static double last_request;
static pid_t connected_process;

bool lock_driver(void)
{
    return pthread_mutex_lock(&lock) == 0;
}

void unlock_driver(const bool *locked)
{
    (void)locked;
    bool unattended = waiting_threads == 0 && (replies_due > 0 || link_busy());
    if (driver_thread_sleeps && unattended)
        pthread_cond_signal(&work);
    pthread_mutex_unlock(&lock);
}

static void print_for_kernel(blob text)
{
    while (text.size > 0) {
        ssize_t written = write(STDOUT_FILENO, text.bytes, text.size);
        if (written < 0 && errno == EPIPE) // this thread may have the signal blocked
            kill(getpid(), SIGPIPE);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return;
        if (written > 0)
            text = (blob){text.bytes + written, text.size - (size_t)written};
    }
}

static void handle_reply(message *reply)
{
    reply_header header;
    TAKE(reply, header);
    if (!header.listener) {
        print_for_kernel(take_blob(reply));
        return;
    }
    replies_due--;
    has_news = true;
    header.listener->hear(header.listener, (cl_int)header.status, reply);
}

void spread_news(void)
{
    if (state == CONNECTED)
        advance_commands();
    pthread_cond_broadcast(&news);
}

static void poll_or_rest(pthread_cond_t *interruption)
{
    has_news = false;
    bool transfer_ended = link_poll(handle_reply);
    struct timespec until;
    if (has_news || transfer_ended) {
        spread_news();
    } else if (link_rest(&until)) {
        pthread_cond_clockwait(interruption, &lock, CLOCK_MONOTONIC, &until);
    } else {
        pthread_mutex_unlock(&lock);
        link_yield();
        pthread_mutex_lock(&lock);
    }
}

void await_news(void)
{
    waiting_threads++;
    if (state == CONNECTED || state == CONNECTING)
        poll_or_rest(&news);
    else if (is_exiting)
        oclab_fail("a library's destructor used OpenCL after the nodes had been stopped");
    else
        pthread_cond_wait(&news, &lock);
    waiting_threads--;
}

static void serve_once(void)
{
    if (waiting_threads == 0 && (replies_due > 0 || link_busy())) {
        poll_or_rest(&work);
    } else if (waiting_threads == 0 && oclab_since(last_request) < HALF_AWAKE_SECONDS) {
        struct timespec until = time_after(TICK_SECONDS);
        pthread_cond_clockwait(&work, &lock, CLOCK_MONOTONIC, &until);
    } else {
        driver_thread_sleeps = true;
        pthread_cond_wait(&work, &lock);
        driver_thread_sleeps = false;
    }
}

static void *run_driver_thread(void *nothing)
{
    LOCKED;
    join_job();
    gather_directory();
    report_joined();
    state = CONNECTED;
    pthread_cond_broadcast(&news);

    while (state == CONNECTED)
        serve_once();
    if (state == CLOSED)
        return nothing;

    for (size_t i = 0; i < the_platform.node_count; i++) {
        message stop = begin_request(NULL, OP_STOP, NULL);
        link_send(the_platform.nodes[i].rank, &stop);
    }
    link_close();
    state = CLOSED;
    pthread_cond_broadcast(&news);
    return nothing;
}

// A destructor, because the application's exit handlers may still use OpenCL. If commands are
// running, or the process ends some other way, the launcher stops the nodes instead.
__attribute__((destructor)) static void disconnect(void)
{
    if (getpid() != connected_process)
        return;
    after_callbacks(CL_SUCCESS);
    is_exiting = true;
    struct timespec until = time_after(FAREWELL_SECONDS);
    if (pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &until) != 0) // exit() in a signal handler
        return;
    print_reports();

    state = state == CONNECTED && replies_due == 0 && !commands_are_active() ? CLOSING : CLOSED;
    pthread_cond_signal(&work);
    while (state != CLOSED && !pthread_cond_clockwait(&news, &lock, CLOCK_MONOTONIC, &until))
        continue;
    pthread_mutex_unlock(&lock);
}

void start_thread(void *(*function)(void *nothing))
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, NULL) != 0)
        oclab_fail("cannot start a thread");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool connect_to_nodes(void)
{
    if (state == UNCONNECTED && getenv(LAUNCHER_VARIABLE)) {
        oclab_program_name = "oclab-cluster";
        connected_process = getpid();
        state = CONNECTING;
        start_thread(run_driver_thread);
    }
    while (state == CONNECTING)
        pthread_cond_wait(&news, &lock);
    return state == CONNECTED;
}

message begin_request(cl_device_id device, operation wanted, listener *told)
{
    message request = {0};
    request_header header = {wanted, device ? device->index_on_node : 0, told};
    PUT(&request, header);
    return request;
}

void send_request(const node *to, message *request)
{
    // Destructors may release objects after the nodes have gone, or in a forked child.
    if (state >= CLOSING || getpid() != connected_process) {
        message_free(request);
        return;
    }
    request_header header;
    TAKE(request, header);
    replies_due += header.listener != NULL;
    last_request = oclab_now();
    link_send(to->rank, request);
}

void release_on(cl_device_id device, size_t id)
{
    message request = begin_request(device, OP_RELEASE, NULL);
    put_number(&request, id);
    send_request(device->node, &request);
}

static void keep_reply(listener *self, cl_int status, message *reply)
{
    *(answer *)self = (answer){*self, true, status, message_move(reply)};
}

listener *expect(answer *awaited)
{
    *awaited = (answer){.listener = {keep_reply}};
    return &awaited->listener;
}

cl_int await_answer(answer *awaited)
{
    while (!awaited->has_come)
        await_news();
    return awaited->status;
}

cl_int ask(cl_device_id device, message *request, answer *awaited)
{
    send_request(device->node, request);
    return await_answer(awaited);
}
