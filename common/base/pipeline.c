#include "pipeline.h"

#include <oclab/progress.h>
#include <pthread.h>

typedef unsigned long long count;

// Lets chunks through one at a time, in order.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    count serving;
} turnstile;

#define TURNSTILE_INITIALIZER                                                                      \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0                                     \
    }

typedef struct {
    const oclab_pipeline *pipeline;
    oclab_engine *engine;
    pthread_mutex_t reading; // guards the next four
    count chunks_read, bytes_read;
    int helper_count;
    pthread_t helpers[OCLAB_MAX_LANES - 1];
    turnstile writing[OCLAB_MAX_PASSES];
} job;

typedef struct {
    count number, offset;
    size_t size;
} chunk;

static void wait_for_turn(turnstile *gate, count number)
{
    pthread_mutex_lock(&gate->lock);
    while (gate->serving != number)
        pthread_cond_wait(&gate->moved, &gate->lock);
    pthread_mutex_unlock(&gate->lock);
}

static void end_turn(turnstile *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->serving++;
    pthread_mutex_unlock(&gate->lock);
    pthread_cond_broadcast(&gate->moved);
}

static void *run_lane(void *shared);

static chunk read_chunk(job *work, const oclab_lane *lane)
{
    pthread_mutex_lock(&work->reading);
    chunk next = {.number = work->chunks_read++, .offset = work->bytes_read};
    next.size = oclab_text_read(work->pipeline->input, lane->bytes[0], work->engine->chunk_size);
    work->bytes_read += next.size;

    // Lanes are added as the text proves long, so a short one pays for no threads or buffers.
    bool is_long = next.size > 0 && work->bytes_read >= work->engine->chunk_size;
    if (is_long && work->helper_count + 1 < work->engine->lanes &&
        pthread_create(&work->helpers[work->helper_count], NULL, run_lane, work) == 0)
        work->helper_count++;
    pthread_mutex_unlock(&work->reading);
    return next;
}

static void *run_lane(void *shared)
{
    job *work = shared;
    const oclab_pipeline *pipeline = work->pipeline;
    oclab_lane lane = {.passes = pipeline->passes, .keys = pipeline->keys};
    work->engine->open_lane(work->engine, &lane);

    for (chunk next; (next = read_chunk(work, &lane)).size > 0;) {
        work->engine->transform(work->engine, &lane, next.size);
        size_t right = pipeline->check ? pipeline->check(&lane, next.size) : next.size;

        for (int pass = 0; pass < lane.passes; pass++) {
            wait_for_turn(&work->writing[pass], next.number);
            if (right < next.size) // on its turn, so that the first fault is the one reported
                pipeline->reject(&lane, right, next.offset + right);
            oclab_output_write(pipeline->outputs[pass], lane.bytes[pass + 1], next.size);
            end_turn(&work->writing[pass]);
        }
        oclab_progress_add(next.size);
    }

    work->engine->close_lane(work->engine, &lane);
    return NULL;
}

count oclab_pipeline_run(const oclab_pipeline *pipeline, oclab_engine *engine)
{
    job work = {
        .pipeline = pipeline,
        .engine = engine,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .writing = {TURNSTILE_INITIALIZER, TURNSTILE_INITIALIZER},
    };
    run_lane(&work);
    // The input has ended, so no lane starts another.
    for (int i = 0; i < work.helper_count; i++)
        pthread_join(work.helpers[i], NULL);
    return work.bytes_read;
}
