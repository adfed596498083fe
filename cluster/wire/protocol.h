// What the driver in the application (rank 0) and the node services (the other ranks) tell each
// other. The driver decides when everything happens: a service starts each request at once.
#ifndef WIRE_PROTOCOL_H
#define WIRE_PROTOCOL_H

#include "layout.h"
#include "message.h"
#include <CL/cl.h>

enum { APPLICATION_RANK = 0, FIRST_NODE_RANK = 1, PROTOCOL_VERSION = 2 };

#define CLUSTER_PLATFORM_NAME "oclab cluster"

// Each comment lists the request's values, then after an arrow the reply's.
// The driver numbers its objects; a service makes a queue or a buffer when it first sees one.
typedef enum {
    OP_DIRECTORY,     // -> version, host, count, {platform, {parameter, value}..., 0}...
    OP_PING,          // ->
    OP_STOP,          // (no reply)
    OP_RELEASE,       // object (no reply)
    OP_LOAD_BINARY,   // program, binary -> binary type
    OP_BUILD,         // program, folder, options, [source] -> log, binary type, kernel names
    OP_COMPILE,       // program, folder, options, source, count, {name, source}... -> the same
    OP_LINK,          // program, folder, options, count, program... -> the same
    OP_GET_BINARY,    // program -> binary
    OP_CREATE_KERNEL, // kernel, program, name -> kernel_limits, count, parameter_traits...
    OP_KERNEL_INFO,   // kernel, parameter -> value
    OP_ARGUMENT_INFO, // kernel, parameter, index -> value
    OP_TRY_ARGUMENT,  // kernel, index, value ->
    OP_LAUNCH,        // queue, kernel, nd_range, count, argument... -> timing
    OP_COPY,          // queue, buffer_name, layout, buffer_name, layout -> timing
    OP_FILL,          // queue, buffer_name, layout, pattern -> timing
    OP_SEND,          // transfer_end ->
    OP_RECEIVE,       // transfer_end ->
    OP_CREATE_WINDOW, // buffer, size, block size, count, rank... -> (to all nodes)
    OP_FREE_WINDOW,   // buffer (to all nodes; no reply)
    OP_FILL_WINDOW,   // buffer, range, pattern ->
    OP_FIND_RANGES,   // queue, range kernel, count, value... -> declared_ranges
    OP_RUN_CHUNK,     // queue, launch, count, stage_plan..., seconds, then as OP_LAUNCH from
                      // its kernel on -> chunk_outcome, [range_report]
    OP_SETTLE_LAUNCH, // queue, launch -> chunk_outcome
    OP_COUNT
} operation;

typedef struct {
    cl_uint operation;
    cl_uint device;            // among its node's
    struct listener *listener; // comes back with the reply
} request_header;

// A reply with no listener carries text that a kernel printed.
typedef struct {
    struct listener *listener;
    cl_long status;
} reply_header;

typedef struct {
    size_t id, size;
} buffer_name;

// A kernel's view of a buffer. `id` is the whole buffer's, or a sub-buffer's, or 0 for NULL.
typedef struct {
    buffer_name whole;
    size_t id;
    cl_buffer_region region;
} buffer_view;

// An argument is its kind, and then:
typedef enum {
    ARGUMENT_VALUE,  // the value
    ARGUMENT_BUFFER, // a buffer_view
    ARGUMENT_LOCAL,  // a size
    ARGUMENT_STAGE,  // the number of one of the chunk's stages
    ARGUMENT_REPORT, // a range_report
    ARGUMENT_IMAGE,  // (never sent)
} argument_kind;

typedef struct {
    argument_kind kind;
    cl_bool read_only;
} parameter_traits;

typedef struct {
    size_t group_size, required_group[3], preferred_multiple;
    cl_ulong local_bytes, private_bytes;
} kernel_limits;

// Unused dimensions have a size of 1. A local size of 0 leaves the choice to the device.
typedef struct {
    size_t dimensions, offset[3], global[3], local[3];
} nd_range;

typedef struct {
    buffer_name buffer;
    layout shape;
    int peer, tag;
    bool is_window; // the buffer is distributed, and the bytes lie in this node's block
} transfer_end;

// A slice of a distributed buffer that a chunk needs on its device.
typedef struct {
    size_t buffer;
    range bytes;
    size_t origin; // where the device's copy starts: at or before `bytes`, to keep the alignment
    enum {
        STAGE_READ,
        STAGE_REPLACE,
        STAGE_MERGE
    } use;        // only the last can share with other chunks
    bool is_kept; // for the device's later chunks, until the launch is settled
} stage_plan;

typedef struct {
    double device_seconds;
    size_t bytes_moved;
} chunk_outcome;

// Durations in nanoseconds, because each device has a clock of its own.
typedef struct {
    cl_ulong waited, ran;
} timing;

#endif
