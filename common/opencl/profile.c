#include "private.h"

bool oclab_profiling(void)
{
    return oclab_given.profile;
}

oclab_span oclab_event_span(cl_event event)
{
    oclab_span span;
    OCLAB_CHECK(clWaitForEvents(1, &event));
    OCLAB_CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof span.start,
                                        &span.start, NULL));
    OCLAB_CHECK(
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof span.end, &span.end, NULL));
    return span;
}

double oclab_event_seconds(cl_event event)
{
    oclab_span span = oclab_event_span(event);
    return (double)(span.end - span.start) * 1e-9;
}

static void add_to_totals(struct oclab_private *state, cl_event *slot)
{
    if (!*slot)
        return;
    cl_command_type type;
    OCLAB_CHECK(clGetEventInfo(*slot, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    bool is_kernel = type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK;

    oclab_total *total = is_kernel ? &state->kernels : &state->transfers;
    total->seconds += oclab_event_seconds(*slot);
    total->commands++;
    OCLAB_CHECK(clReleaseEvent(*slot));
    *slot = NULL;
}

cl_event *oclab_profile(oclab_runtime *cl)
{
    if (!oclab_profiling())
        return NULL;
    // The event in the oldest slot finished long ago, so adding it up holds nothing back.
    cl_event *slot = &cl->state->pending[cl->state->next_pending++ % OCLAB_PENDING_EVENTS];
    add_to_totals(cl->state, slot);
    return slot;
}

void oclab_profile_event(oclab_runtime *cl, cl_event event)
{
    cl_event *slot = oclab_profile(cl);
    if (slot) {
        OCLAB_CHECK(clRetainEvent(event));
        *slot = event;
    }
}

static void print_total(const char *label, oclab_total total)
{
    fprintf(stderr, "%-9s %10.3f ms in %llu command%s\n", label, 1e3 * total.seconds,
            total.commands, total.commands == 1 ? "" : "s");
}

void oclab_profile_report(oclab_runtime *cl)
{
    struct oclab_private *state = cl->state;
    for (size_t i = 0; i < OCLAB_PENDING_EVENTS; i++)
        add_to_totals(state, &state->pending[i]);

    oclab_flush();
    fprintf(stderr, "%-9s %s\n", "device:", cl->device_name);
    fprintf(stderr, "%-9s %10.3f ms\n", "set-up:", 1e3 * state->open_seconds);
    fprintf(stderr, "%-9s %10.3f ms\n", "build:", 1e3 * state->build_seconds);
    print_total("transfer:", state->transfers);
    print_total("kernel:", state->kernels);
}
