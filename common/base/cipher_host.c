// The pipeline engine that calls a C function.
#include <oclab/cipher.h>

#include "pipeline.h"
#include <oclab/memory.h>
#include <sched.h>
#include <stdlib.h>

enum { CHUNK_SIZE = 128 << 10 }; // a lane's three buffers fit in a core's own cache

typedef struct {
    oclab_engine base;
    oclab_transform *transform;
} host_engine;

static int lane_count(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > OCLAB_MAX_LANES)
        return OCLAB_MAX_LANES;
    return CPU_COUNT(&cores);
}

static void open_lane(oclab_engine *engine, oclab_lane *lane)
{
    for (int i = 0; i <= lane->passes; i++)
        lane->bytes[i] = oclab_allocate(engine->chunk_size, 1);
}

static void transform_chunk(oclab_engine *engine, oclab_lane *lane, size_t size)
{
    const host_engine *host = (const host_engine *)engine;
    for (int pass = 0; pass < lane->passes; pass++)
        host->transform(lane->bytes[pass], lane->bytes[pass + 1], size, lane->keys[pass]);
}

static void close_lane(oclab_engine *engine, oclab_lane *lane)
{
    (void)engine;
    for (int i = 0; i <= lane->passes; i++)
        free(lane->bytes[i]);
}

void oclab_cipher_run(oclab_transform *transform, const void *key, const void *inverse_key)
{
    host_engine host = {
        .base = {CHUNK_SIZE, lane_count(), NULL, open_lane, transform_chunk, close_lane},
        .transform = transform,
    };
    oclab_cipher_run_engine(&host.base, key, inverse_key);
}
