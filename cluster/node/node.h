// The node service: carries out the application's requests on this machine's OpenCL devices.
#ifndef NODE_NODE_H
#define NODE_NODE_H

#include "convention.h"
#include "link.h"
#include "protocol.h"
#include <sys/queue.h>

// A device has one context, whichever contexts the application puts it in.
typedef struct {
    cl_device_id id;
    cl_platform_id platform;
    cl_context context; // NULL until it is needed
    cl_command_queue transfers;
    struct object *objects; // by the application's numbers
    size_t object_capacity;
} device;

typedef struct {
    message body;
    operation operation;
    device *device;
    struct listener *listener;
} request;

// A handler answers every request once, now or later. It may keep the body with message_move().
typedef void handler(request *asked);

// replies.c
message begin_reply(const request *asked, cl_int status);
void reply(const request *asked, cl_int status);
void reply_with(const request *asked, cl_int status, const void *value, size_t size);
void capture_printing(void);
void forward_printing(void);

// devices.c
device *device_at(size_t index);
cl_int open_device(device *closed);
handler send_directory;

// objects.c
typedef enum { NO_OBJECT, QUEUE, BUFFER, PROGRAM, KERNEL } object_kind;
void *find_object(device *owner, size_t id);
void store_object(device *owner, size_t id, object_kind kind, void *handle);
cl_command_queue find_queue(device *owner, size_t id, cl_int *status);
cl_mem find_buffer(device *owner, buffer_name name, cl_int *status);
cl_mem find_view(device *owner, buffer_view view, cl_int *status);
handler release_object;

// watch.c
typedef void event_callback(void *context, cl_int status, timing took);

// Takes over the event, and calls back from poll_watched() when it and those watched before it on
// its queue have ended. If the enqueue gave a bad `status`, that is what the callback gets.
void watch(cl_command_queue queue, cl_int status, cl_event event, event_callback *done,
           void *context);

// Runs `work` on a thread of its own, and then `done` from poll_watched().
void work_aside(link_callback *work, link_callback *done, void *context);

void poll_watched(void);

// Sleeps until the given time, or until something that is watched ends.
void sleep_watching(struct timespec until);

// programs.c
handler load_binary, build_program, send_binary;

// kernels.c
handler create_kernel, send_kernel_info, try_argument;
cl_int set_argument(request *asked, cl_kernel kernel, cl_uint index, argument_kind kind);
cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, const nd_range *grid,
                     cl_event *event);

// commands.c
handler launch_kernel, copy_buffer, fill_buffer;

// transfers.c
handler transfer_buffer;

// windows.c. The three accesses have taken effect when they return.
typedef struct window window;

typedef struct {
    size_t moved;   // bytes, to or from other nodes
    double copying; // seconds, for this node's own block
} window_traffic;

handler create_window, free_window, fill_window;
void close_all_windows(void);
window *find_window(size_t id);
char *held_byte(const window *buffer, size_t offset);
void window_get(window *buffer, range bytes, char *first, window_traffic *traffic);
void window_put(window *buffer, range bytes, const char *first, window_traffic *traffic);

// Writes only the bytes in which `new` differs from `old`, and spoils `old`.
void window_merge(window *buffer, range bytes, char *old, const char *new, window_traffic *traffic);

// stages.c
typedef struct stage {
    LIST_ENTRY(stage) entry;
    const device *owner;
    cl_command_queue queue;
    cl_mem memory;
    size_t capacity;
    size_t launch; // 0 in a spare
    stage_plan plan;
    bool is_loaded;
    char *mapped, *old;
} stage;

stage *new_stage(device *owner, cl_command_queue queue, size_t launch, stage_plan plan,
                 cl_int *status);
stage *find_kept_stage(const device *owner, size_t launch, size_t buffer); // any buffer, for 0
void map_stage(stage *copy, cl_map_flags flags, cl_int *status);
void unmap_stage(stage *copy);
void load_stage(stage *copy, window_traffic *traffic);
void store_stage(stage *copy, window_traffic *traffic);
void retire_stage(stage *copy);
void drop_spare_stages(cl_command_queue queue); // those of all queues, for NULL

// chunks.c
handler run_chunk, settle_launch;

// range_kernel.c
handler find_ranges;

#endif
