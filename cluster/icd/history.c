// What is known about a distributed kernel: for the scheduler, and for the report.
#include "distributed.h"

#include <math.h>

history *history_of(cl_kernel kernel)
{
    if (kernel->split->past)
        return kernel->split->past;

    cl_context context = kernel->program->context;
    history *past = kernel->split->past = oclab_allocate(1, sizeof *past);
    past->kernel_name = oclab_format("%s", kernel->name);
    past->device_count = context->device_count;
    past->devices = oclab_allocate(past->device_count, sizeof *past->devices);
    past->workers = oclab_allocate(past->device_count, sizeof *past->workers);
    past->totals = oclab_allocate(past->device_count, sizeof *past->totals);
    for (size_t i = 0; i < past->device_count; i++) {
        past->devices[i] = context->devices[i];
        past->workers[i].part = part_of(context, context->devices[i]);
    }
    if (getenv(REPORT_VARIABLE))
        add_report(past);
    return past;
}

void record_chunk(history *past, size_t device, const nd_range *whole, const cl_chunk_oclab *ran)
{
    device_totals *totals = &past->totals[device];
    totals->chunks++;
    totals->groups += ran->group_count;
    totals->moved += ran->bytes_moved;
    totals->busy += ran->actual;
    if (ran->bytes_staged > totals->most_staged)
        totals->most_staged = ran->bytes_staged;
    if (ran->predicted > 0) {
        totals->predicted += ran->predicted;
        totals->predicted_actual += ran->actual;
        past->error_seconds += fabs(ran->predicted - ran->actual);
    }

    size_t columns = sizeof past->last_runners / sizeof *past->last_runners;
    double groups = (double)slab_count(whole) * (double)groups_per_slab(whole);
    for (size_t i = 0; i < columns; i++) {
        size_t group = (size_t)(((double)i + 0.5) / (double)columns * groups);
        if (group >= ran->first_group && group - ran->first_group < ran->group_count)
            past->last_runners[i] = device;
    }
}

void free_history(history *past)
{
    if (!past || past->is_reported)
        return;
    free(past->kernel_name);
    free(past->devices);
    free(past->workers);
    free(past->totals);
    free(past);
}
