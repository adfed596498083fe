// The driver's side of cl_oclab_distributed.
#ifndef ICD_DISTRIBUTED_H
#define ICD_DISTRIBUTED_H

#include "command.h"
#include "door.h"
#include "schedule.h"

#define SPAN_PROPERTIES                                                                            \
    (CL_QUEUE_SPAN_CONTEXT_OCLAB | CL_QUEUE_SCHEDULE_STATIC_OCLAB | CL_QUEUE_SCHEDULE_DYNAMIC_OCLAB)

typedef struct {
    size_t chunks, groups, moved, most_staged;
    double busy, predicted, predicted_actual; // the last is `busy` for the chunks with a prediction
} device_totals;

// What the launches of one kernel have taught us.
typedef struct history {
    STAILQ_ENTRY(history) among_reports;
    bool is_reported; // and so outlives its kernel
    char *kernel_name;
    const char *why_unsplit;

    size_t device_count;
    worker *workers; // by the context's devices, like the next two
    cl_device_id *devices;
    device_totals *totals;

    cost_map costs;
    launch_shape last_shape;
    schedule_policy last_policy;
    size_t last_runners[64]; // who ran each 64th of the last launch
    size_t launch_count;
    double seconds, last_seconds, error_seconds;
} history;

// What a kernel with a __distributed parameter has besides.
typedef struct split_kernel {
    char roles[MAX_PARAMETERS + 2];
    size_t range_count;
    bool is_checked;
    cl_kernel range_kernel;

    message asked_values; // the range kernel's last arguments, and its answer
    declared_range ranges[MAX_PARAMETERS];
    bool knows_ranges;
    history *past;
} split_kernel;

// distributed_buffer.c
cl_mem CL_API_CALL create_distributed_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                             size_t granule, const void *contents,
                                             cl_int *status_out);
void free_window(cl_mem buffer);
cl_int give_parts(info_out out, cl_mem buffer);
size_t part_of(cl_context context, cl_device_id device);
size_t part_count(cl_context context);
void fill_window(command *filler);

// Narrows a contiguous place in a distributed buffer to the block in which it starts.
place first_block(place wide);

// split_kernel.c
char *prepare_source(cl_program program, program_build *build, char **options);
void hide_range_kernels(program_build *build);
cl_int find_range_kernel(cl_kernel kernel);
void free_split_kernel(split_kernel *split);
bool is_distributed_role(char role);

// split_launch.c
cl_int enqueue_split_launch(enqueue_call call, cl_command_type type, cl_kernel kernel,
                            nd_range whole);
void free_split_launch(struct split_launch *launch);

// history.c
history *history_of(cl_kernel kernel);
void record_chunk(history *past, size_t device, const nd_range *whole, const cl_chunk_oclab *ran);
void free_history(history *past);

// report.c
void print_reports(void);
void add_report(history *past);

#endif
