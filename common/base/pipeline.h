// Streams text through one or two passes of a transform, and writes the result of each pass.
//
// Each lane is a thread that takes a chunk all the way: read, transform, write. Lanes take turns
// at each file, which keeps the order, and overlap everywhere else. A chunk never changes lanes,
// so it stays in its core's cache.
#ifndef OCLAB_PIPELINE_H
#define OCLAB_PIPELINE_H

#include <oclab/output.h>
#include <oclab/text.h>

enum { OCLAB_MAX_PASSES = 2, OCLAB_MAX_LANES = 4 };

typedef struct {
    int passes;
    const void *const *keys;                    // one for each pass
    unsigned char *bytes[OCLAB_MAX_PASSES + 1]; // the input, then the result of each pass
    void *state;                                // the engine's own
} oclab_lane;

// What does the transforming: the host or an OpenCL device. An engine's own data follows this
// struct in a larger one.
typedef struct oclab_engine oclab_engine;
struct oclab_engine {
    size_t chunk_size;
    int lanes;
    void (*start)(oclab_engine *engine); // sets the two above; called once the files are open
    void (*open_lane)(oclab_engine *engine, oclab_lane *lane);
    void (*transform)(oclab_engine *engine, oclab_lane *lane, size_t size);
    void (*close_lane)(oclab_engine *engine, oclab_lane *lane);
};

typedef struct {
    oclab_text *input;
    int passes;
    const void *keys[OCLAB_MAX_PASSES];
    oclab_output *outputs[OCLAB_MAX_PASSES];
    // Optional: the number of leading bytes that are right, and what to do if that isn't all.
    size_t (*check)(const oclab_lane *lane, size_t size);
    void (*reject)(const oclab_lane *lane, size_t index, unsigned long long offset);
} oclab_pipeline;

// Returns the number of bytes that went through.
unsigned long long oclab_pipeline_run(const oclab_pipeline *pipeline, oclab_engine *engine);

// oclab_cipher_run() on any engine.
void oclab_cipher_run_engine(oclab_engine *engine, const void *key, const void *inverse_key);

#endif
