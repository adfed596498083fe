// The real scheduler on a simulated clock.
#include "schedule.h"

#include <math.h>

double project(const schedule *measured, size_t node_count)
{
    launch_shape shape = *measured->shape;
    shape.part_count = node_count;
    worker *workers = oclab_allocate(node_count, sizeof *workers);
    for (size_t i = 0; i < node_count; i++) {
        workers[i] = measured->workers[0];
        workers[i].part = i;
        workers[i].chunk_count = 0;
        workers[i].busy_until = 0;
    }
    schedule plan = {measured->policy, &shape, measured->costs, workers, node_count, 0};
    schedule_begin(&plan);

    // The application deals with one chunk at a time, which is half of a round trip's work.
    bool *is_done = oclab_allocate(node_count, sizeof *is_done);
    double now = 0;
    for (size_t active = node_count; active > 0;) {
        size_t first = node_count;
        for (size_t i = 0; i < node_count; i++)
            if (!is_done[i] &&
                (first == node_count || workers[i].busy_until < workers[first].busy_until))
                first = i;
        now = fmax(now + workers[first].latency / 2, workers[first].busy_until);
        is_done[first] = range_size(schedule_next(&plan, &workers[first], now).slabs) == 0;
        active -= is_done[first];
    }
    free(is_done);
    free(workers);
    return now;
}
