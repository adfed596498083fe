// A command waits for its events, gathers its buffers' current bytes on its device, and runs.
#ifndef ICD_COMMAND_H
#define ICD_COMMAND_H

#include "connection.h"

typedef enum { READS, UPDATES, OVERWRITES } access_mode;

typedef struct {
    cl_mem buffer;
    range bytes; // of the whole buffer
    access_mode mode;
} buffer_access;

// Bytes on their way to a device.
typedef struct {
    replica *target;
    range bytes;
} arrival;

typedef struct command {
    listener listener; // counts off `outstanding`
    TAILQ_ENTRY(command) in_queue, among_candidates;
    SLIST_ENTRY(command) among_parked;
    LIST_ENTRY(command) among_active;
    enum { WAITING, GATHERING, RUNNING } state;
    cl_command_queue queue;
    cl_event event;
    size_t number;               // its place in the queue
    const cl_device_id *devices; // the queue's, or for a split launch maybe all
    size_t device_count;

    cl_event *wait_list;
    size_t wait_count;
    bool follows_all; // even in an out-of-order queue

    buffer_access *accesses;
    arrival *arrivals;
    size_t access_count, access_capacity, arrival_count, arrival_capacity;

    // A native command is one request, which its device's own queue keeps in order. So it may be
    // sent while those before it still run.
    bool is_native;
    message request;
    timing took;
    cl_kernel kernel;

    // Any other starts its transfers here, if it has any.
    void (*run)(struct command *self);
    char *host;
    layout host_shape, buffer_shape;
    struct split_launch *split;

    size_t outstanding; // replies and transfers
    cl_int status;
    char *explanation; // of a failure, if there is more to say than the status
} command;

// The arguments that every clEnqueue call has.
typedef struct {
    cl_command_queue queue;
    bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} enqueue_call;

#define THIS_CALL(blocking) ((enqueue_call){queue, blocking, wait_count, wait_list, event})

// command.c
cl_int check_call(enqueue_call call);
command *new_command(enqueue_call call, cl_command_type type);
command *new_native_command(enqueue_call call, cl_command_type type, operation wanted);
void add_access(command *user, cl_mem buffer, size_t offset, size_t size, access_mode mode);
cl_int submit(command *made, enqueue_call call);
void free_command(command *ended);
void count_reply(listener *self, cl_int status, message *reply);
char *explain_failure(cl_device_id device, cl_int status);

// A failure that no call has returned yet, or CL_SUCCESS.
cl_int take_failure(cl_command_queue queue);

// progress.c
void add_to_queue(command *made);
void advance_commands(void);
void wake_parked_commands(cl_event ended);
bool commands_are_active(void);

// residency.c

// One end of a transfer: a buffer's memory on a device, a distributed buffer, or else host memory.
typedef struct {
    cl_device_id device;
    cl_mem whole;
    char *host;
    layout shape;
} place;

void transfer(command *owner, place from, place to);
buffer_name name_on(cl_mem buffer, cl_device_id device);
bool has_contents(cl_mem whole, range bytes);
void gather(command *user);

// Records what arrived and what the command will write, if gathering worked.
void end_gathering(command *user);

// launch.c
cl_int check_arguments(cl_kernel kernel);
cl_int check_launch_on(cl_device_id device, cl_kernel kernel, const nd_range *launch);
void put_argument(message *request, const kernel_argument *argument, cl_device_id device);
access_mode mode_of(const kernel_argument *argument);

// buffer.c
cl_int check_creation(cl_context context, cl_mem_flags flags, size_t size, const void *host);
cl_mem new_whole_buffer(cl_context context, cl_mem_flags flags, size_t size);
cl_int check_buffer(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size);
char *host_memory_of(cl_mem whole); // NULL if there is no room
bool is_aligned_for(size_t origin, cl_device_id device);

// map.c
cl_uint count_mappings(cl_mem buffer);
void forget_mappings(cl_mem buffer);

// read_write.c. Each is a command's `run`, for its first access.
void download(command *reader);
void upload(command *writer);

#endif
