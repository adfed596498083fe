#include <oclab/clock.h>

#include <time.h>

static const double nanosecond = 1e-9;

double oclab_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * nanosecond;
}

double oclab_since(double start)
{
    double seconds = oclab_now() - start;
    return seconds > nanosecond ? seconds : nanosecond;
}
