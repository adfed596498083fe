#include <oclab/progress.h>

#include "terminal.h"
#include <oclab/clock.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_TICKS = 4, TICK_NANOSECONDS = 250000000, SECOND_NANOSECONDS = 1000000000 };

static struct {
    int depth; // of nested starts
    bool running;
    pthread_t thread;
    sem_t stop;
    const char *label;
    double start, expected_seconds;
    uint64_t total;
    _Atomic uint64_t done;
} progress;

static void draw(void)
{
    double seconds = oclab_since(progress.start);
    double share = -1;
    if (progress.total > 0)
        share = (double)progress.done / (double)progress.total;
    else if (progress.expected_seconds > 0)
        share = seconds / progress.expected_seconds;

    char line[80];
    if (share < 0)
        snprintf(line, sizeof line, "%s: %.0f s", progress.label, seconds);
    else
        snprintf(line, sizeof line, "%s: %d%%, %.0f s", progress.label,
                 share < 1 ? (int)(100 * share) : 99, seconds);
    oclab_status_show(line);
}

static bool stopped_within_a_tick(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += TICK_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / SECOND_NANOSECONDS;
    deadline.tv_nsec %= SECOND_NANOSECONDS;
    return sem_timedwait(&progress.stop, &deadline) == 0;
}

static void *draw_until_stopped(void *unused)
{
    for (int ticks = 1; !stopped_within_a_tick(); ticks++)
        if (ticks >= QUIET_TICKS)
            draw();
    oclab_status_erase();
    return unused;
}

static void start(bool wanted, const char *label, uint64_t total, double expected_seconds)
{
    if (progress.depth++ > 0 || !wanted || !oclab_progress_visible())
        return;
    progress.label = label;
    progress.total = total;
    progress.done = 0;
    progress.expected_seconds = expected_seconds;
    progress.start = oclab_now();
    sem_init(&progress.stop, 0, 0);
    progress.running = pthread_create(&progress.thread, NULL, draw_until_stopped, NULL) == 0;
}

bool oclab_progress_visible(void)
{
    return isatty(STDERR_FILENO);
}

void oclab_progress_start(const char *label, uint64_t total)
{
    start(true, label, total, 0);
}

void oclab_progress_start_timed(const char *label, double expected_seconds)
{
    start(true, label, 0, expected_seconds);
}

void oclab_progress_start_reading(const char *label, const char *path)
{
    struct stat file;
    bool is_stdin = strcmp(path, "-") == 0;
    bool exists = (is_stdin ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0;
    uint64_t size = exists && S_ISREG(file.st_mode) ? (uint64_t)file.st_size : 0;
    start(!(is_stdin && isatty(STDIN_FILENO)), label, size, 0);
}

void oclab_progress_start_printing(const char *label)
{
    start(!isatty(STDOUT_FILENO), label, 0, 0);
}

void oclab_progress_add(uint64_t amount)
{
    atomic_fetch_add_explicit(&progress.done, amount, memory_order_relaxed);
}

void oclab_progress_erase(void)
{
    oclab_status_erase();
}

void oclab_progress_stop(void)
{
    if (--progress.depth > 0 || !progress.running)
        return;
    sem_post(&progress.stop);
    pthread_join(progress.thread, NULL);
    sem_destroy(&progress.stop);
    progress.running = false;
}
