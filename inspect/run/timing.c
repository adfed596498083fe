// --time: how long a kernel takes, and how near that is to what the device can do.
#include "run.h"

#include <math.h>

#include "copy_limit.h"
#include "flop_limit.h"

enum { FEWEST_RUNS = 3, MOST_RUNS = 21, MIB = 1 << 20 };
static const double enough_seconds = 0.5;

// The launch that gave the results was the warm-up.
double median_seconds(job *work)
{
    double seconds[MOST_RUNS], start = oclab_now();
    int runs = 0;
    while (runs < FEWEST_RUNS || (runs < MOST_RUNS && oclab_since(start) < enough_seconds))
        seconds[runs++] = launch(work);
    return fmax(oclab_median(seconds, runs), 1e-9);
}

const char *time_as_text(double seconds)
{
    return seconds < 1 ? format("%.4g ms", 1e3 * seconds) : format("%.4g s", seconds);
}

static void print_rate(const char *what, const char *unit, double rate, double limit)
{
    printf("%s: %.4g %s, %.3g%% of the device's measured limit of %.4g %s\n", what, rate / 1e9,
           unit, 100 * rate / limit, limit / 1e9, unit);
}

void print_rates(job *work, double seconds)
{
    const request *asked = work->asked;
    printf("time: %s, the median after a warm-up, on %s\n", time_as_text(seconds),
           work->cl->device_name);
    oclab_flush();
    if (oclab_is_simulated(work->cl)) // its limits would take hours to measure, and mean nothing
        return;

    double traffic = asked->bytes;
    for (cl_uint i = 0; i < work->parameter_count && asked->bytes == 0; i++)
        traffic += work->parameters[i].buffer ? (double)work->parameters[i].given.size : 0;
    oclab_progress_start("measuring the device's limits", 0);
    double memory_limit = copy_limit(work->cl, traffic);
    double arithmetic_limit = asked->flops > 0 ? fastest_arithmetic(work->cl) : 0;
    oclab_progress_stop();

    print_rate("memory", "GB/s", traffic / seconds, memory_limit);
    if (asked->flops > 0)
        print_rate("arithmetic", "GFLOP/s", asked->flops / seconds, arithmetic_limit);
    if (asked->bytes == 0)
        puts("Each buffer counts once. If the kernel must move more or less, give --bytes.");
    if (traffic < 2 * MIB && asked->flops < 1e8)
        puts("With so little work, most of this time goes on starting the launch.");
}
