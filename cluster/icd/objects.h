// What the application's OpenCL handles point to.
#ifndef ICD_OBJECTS_H
#define ICD_OBJECTS_H

#include "protocol.h"
#include "ranges.h"
#include <CL/cl_icd.h>
#include <oclab/cl_cluster.h>
#include <sys/queue.h>

#define CLUSTER_EXTENSIONS "cl_oclab_cluster cl_oclab_distributed"

// Each kind is also the error for a handle that is not of that kind.
typedef enum {
    PLATFORM = CL_INVALID_PLATFORM,
    DEVICE = CL_INVALID_DEVICE,
    CONTEXT = CL_INVALID_CONTEXT,
    QUEUE = CL_INVALID_COMMAND_QUEUE,
    BUFFER = CL_INVALID_MEM_OBJECT,
    PROGRAM = CL_INVALID_PROGRAM,
    KERNEL = CL_INVALID_KERNEL,
    EVENT = CL_INVALID_EVENT,
} object_kind;

typedef struct {
    const cl_icd_dispatch *dispatch; // first, where the ICD loader looks for it
    object_kind kind;
    cl_uint references;
    void (*destroy)(void *self);
} object;

typedef struct {
    const char *name;
    int rank;
    message directory_entry; // which the names and the devices' properties point into
} node;

struct _cl_platform_id {
    object base;
    node *nodes;
    cl_device_id *devices;
    size_t node_count, device_count;
};

typedef struct {
    double latency, bandwidth, compute_rate; // zero until measured
} device_speed;

struct _cl_device_id {
    object base;
    const node *node;
    cl_uint index_on_node;
    const char *native_platform;
    blob properties[CL_DEVICE_PRINTF_BUFFER_SIZE - CL_DEVICE_TYPE + 1];
    device_speed speed;
};

typedef void CL_CALLBACK context_notify(const char *, const void *, size_t, void *);

struct _cl_context {
    object base;
    cl_device_id *devices;
    size_t device_count;
    cl_context_properties properties[5];
    size_t property_count;
    context_notify *notify;
    void *notify_data;
};

struct _cl_command_queue {
    object base;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    size_t id;
    TAILQ_HEAD(, command) commands;   // those that have not ended, oldest first
    TAILQ_HEAD(, command) candidates; // the same, less those that are parked on an event
    LIST_ENTRY(_cl_command_queue) among_busy;
    bool is_busy;
    size_t enqueued_count;
    cl_ulong last_end;
    cl_int unreported_failure;
};

// A buffer's memory on one device, or in the application.
typedef struct {
    range_set current; // the bytes that are up to date here
    bool exists;
} replica;

struct _cl_mem {
    object base;
    cl_context context;
    cl_mem_flags flags;
    size_t id, size;
    cl_mem whole; // itself, or a sub-buffer's parent
    size_t origin;
    LIST_HEAD(, mapping) mappings;
    SLIST_HEAD(, destructor) destructors;

    // Only in a whole buffer:
    replica *replicas; // one for each of the context's devices, then the application's
    char *host;        // the first contents, and where maps point
    bool was_mapped;

    // Only in a distributed buffer:
    size_t granule, block_size, part_count;
    cl_device_id *holders; // for each part, a device of its node
    bool has_window;
};

static inline bool is_distributed(cl_mem buffer)
{
    return buffer->flags & CL_MEM_DISTRIBUTED_OCLAB;
}

// A program as one device has it.
typedef struct {
    cl_device_id device;
    cl_build_status status;
    cl_program_binary_type binary_type;
    char *options, *log, *kernel_names, *range_kernel_names;
} program_build;

struct _cl_program {
    object base;
    cl_context context;
    size_t id;
    char *source; // NULL if it came as a binary or from the linker
    bool is_linked;
    program_build *builds;
    size_t device_count, kernel_count;
};

typedef struct {
    parameter_traits traits;
    bool is_set;
    size_t size; // of the value, or of the local memory
    void *value;
    cl_mem buffer;
} kernel_argument;

struct _cl_kernel {
    object base;
    cl_program program;
    size_t id;
    char *name;
    kernel_limits *limits;  // by the program's devices; a group size of 0 where it is not built
    cl_device_id informant; // one device that has it
    kernel_argument *arguments;
    size_t argument_count;
    struct split_kernel *split; // NULL unless it has a __distributed parameter
};

struct _cl_event {
    object base;
    cl_context context;
    cl_command_queue queue; // NULL in a user event
    cl_command_type type;
    cl_int status;
    cl_ulong queued, submitted, started, ended;
    LIST_HEAD(, event_callback) callbacks;
    SLIST_HEAD(, command) parked;
    message chunks; // the cl_chunk_oclab of a split launch
};

extern cl_icd_dispatch dispatch_table;
extern struct _cl_platform_id the_platform;

// object.c. `destroy` frees what the object owns, but not the object.
void *new_object(size_t size, object_kind kind, void (*destroy)(void *self));
void *retain(void *handle);
void release(void *handle);
bool is(const void *handle, object_kind kind);

// The numbers by which nodes know objects.
size_t new_id(void);
void free_id(size_t id);

// Stores a status where the caller wants it, and returns `result`, or NULL for a failure.
void *with_status(void *result, cl_int status, cl_int *status_out);

// Frees *text, and stores a copy of `replacement` there. NULL counts as "".
void replace_text(char **text, const char *replacement);

// The last three arguments of every clGet...Info.
typedef struct {
    size_t capacity;
    void *value;
    size_t *size;
} info_out;

cl_int give_bytes(info_out out, const void *bytes, size_t size);
cl_int give_text(info_out out, const char *text); // NULL counts as ""
#define GIVE(out, type, value) give_bytes(out, &(type){value}, sizeof(type))

// unsupported.c
void refuse_the_rest(cl_icd_dispatch *table);

// platform.c
void gather_directory(void);

// device.c
void adapt_properties(cl_device_id device);
blob device_property(cl_device_id device, cl_device_info query);
size_t device_number(cl_device_id device, cl_device_info query); // for any integer property
bool is_device_type(cl_device_type type);
bool device_matches(cl_device_id device, cl_device_type type);

// measure.c. Call it without the lock.
cl_int measure_devices(const cl_device_id *devices, size_t count);

// context.c
size_t index_in_context(cl_context context, cl_device_id device); // device_count if absent
bool context_has(cl_context context, cl_device_id device);
void tell_application(cl_context context, char *text); // takes over the text

// buffer.c. Safe for any pointer: a kernel's argument may be released already, or be no buffer.
bool is_live_buffer(cl_mem candidate);

// event.c
cl_event new_event(cl_context context, cl_command_queue queue, cl_command_type type);
void set_event_status(cl_event event, cl_int status);

// program.c
program_build *build_for(cl_program program, cl_device_id device); // NULL if it has no such device
const program_build *first_executable(cl_program program);
bool is_executable(const program_build *build);
size_t count_kernels(const program_build *build);
cl_program new_program(cl_context context, const cl_device_id *devices, size_t count);
cl_int check_device_list(cl_context context, const cl_device_id *devices, size_t count);

// kernel.c
cl_kernel create_on_devices(cl_program program, const char *name, size_t length, cl_int *status);
const kernel_limits *limits_on(cl_kernel kernel, cl_device_id device); // NULL if not built there
bool may_take(cl_kernel kernel, size_t index, cl_mem buffer);
cl_ulong local_bytes_needed(cl_kernel kernel, const kernel_limits *limits);

#endif
