#include "engine.h"

#include "batch.h"
#include "files.h"
#include <string.h>

// One work-item hashes a whole piece, which must not outlast a desktop GPU's watchdog.
// A power of two, as the kernel requires.
enum { PIECE_SIZE = 1 << 20 };

static oclab_runtime cl;
static batch work;

void open_device_engine(void)
{
    if (cl.context)
        return;
    cl = oclab_open();
    work = batch_open(&cl);
}

void close_device_engine(void)
{
    if (!cl.context)
        return;
    batch_close(&work);
    oclab_close(&cl);
}

static digest hash_stream(stream_reader *read, void *source)
{
    for (cl_ulong earlier = 0;; earlier += PIECE_SIZE) {
        // The piece is the batch's only message, so it goes at the start of the text.
        size_t size = read_fully(read, source, work.text.host, PIECE_SIZE);
        batch_add(&work, size);
        batch_run(&work, earlier, size < PIECE_SIZE);
        if (size < PIECE_SIZE)
            return batch_digest(&work, 0);
    }
}

static void hash_messages(const message *messages, size_t count, digest *results)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (unsigned char *place; end < count && (place = batch_add(&work, messages[end].size));
             end++)
            memcpy(place, messages[end].bytes, messages[end].size);
        batch_run(&work, 0, true);
        for (size_t i = first; i < end; i++)
            results[i] = batch_digest(&work, i - first);
    }
}

typedef struct {
    file_job *job;
    unsigned char *place;
    bool is_loaded;
} member;

static void hash_members(member *members, size_t count)
{
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        members[i].is_loaded = load_file(members[i].job, members[i].place);
    batch_run(&work, 0, true);
    for (size_t i = 0; i < count; i++)
        members[i].job->result = batch_digest(&work, i);

    for (size_t i = 0; i < count; i++)
        if (!members[i].is_loaded)
            hash_file_as_stream(&device_engine, members[i].job);
}

static void hash_files(file_job *jobs, size_t count)
{
    member *members = oclab_allocate(count, sizeof *members);
    size_t member_count = 0;
    for (file_job *job = jobs; job < jobs + count; job++) {
        if (job->size > LONGEST_MESSAGE)
            continue;
        unsigned char *place = batch_add(&work, job->size);
        if (!place) {
            hash_members(members, member_count);
            member_count = 0;
            place = batch_add(&work, job->size);
        }
        members[member_count++] = (member){job, place, false};
    }
    if (member_count > 0)
        hash_members(members, member_count);
    free(members);

    for (file_job *job = jobs; job < jobs + count; job++)
        if (job->size > LONGEST_MESSAGE)
            hash_file_as_stream(&device_engine, job);
}

const engine device_engine = {"opencl", hash_messages, hash_files, hash_stream};
