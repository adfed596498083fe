// The engine that uses OpenCL. It packs messages or files into batches, and batch.c launches the
// kernel on each. A stream goes through as a series of batches that hold one piece each.
//
// To check a kernel, the host hashes the same bytes in memory. A file that was read again might
// have changed.
#include "engine.h"

#include "batch.h"
#include "files.h"
#include "format.h"
#include <string.h>

// One work-item hashes a whole piece, which must not outlast a desktop GPU's watchdog.
// A power of two, as the kernel requires.
enum { PIECE_SIZE = 1 << 20 };

static oclab_runtime cl;
static batch work;
static bool is_checked;

void open_device_engine(kernel_trust wanted)
{
    if (cl.context)
        return;
    is_checked = wanted == CHECK_EACH_DIGEST;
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

// `path` is the message's file, or NULL for a line.
static void check_digest(digest actual, digest expected, const char *path, unsigned long long size)
{
    if (memcmp(&actual, &expected, sizeof actual) == 0)
        return;
    char wrong[HEX_SIZE + 1] = {0}, right[HEX_SIZE + 1] = {0};
    write_hex(wrong, &actual);
    write_hex(right, &expected);
    oclab_fail("the kernel is wrong for %s of length %llu: it gives %s, but the SHA-1 is %s",
               path ? oclab_quote(path).text : "a line", size, wrong, right);
}

static digest hash_stream(stream_reader *read, void *source, const char *path)
{
    host_hash *reference = is_checked ? host_hash_start() : NULL;
    cl_ulong earlier = 0;
    size_t size;
    do {
        // The piece is the batch's only message, so it goes at the start of the text.
        size = read_fully(read, source, work.text.host, PIECE_SIZE);
        if (reference)
            host_hash_add(reference, work.text.host, size);
        batch_add(&work, size);
        batch_run(&work, earlier, size < PIECE_SIZE);
        earlier += size;
    } while (size == PIECE_SIZE);

    digest result = batch_digest(&work, 0);
    if (reference)
        check_digest(result, host_hash_end(reference), path, earlier);
    return result;
}

static void check_messages(const message *messages, size_t count, const digest *results)
{
    digest *expected = oclab_allocate(count, sizeof *expected);
    host_engine.hash_messages(messages, count, expected);
    for (size_t i = 0; i < count; i++)
        check_digest(results[i], expected[i], NULL, messages[i].size);
    free(expected);
}

// Copies in as many of the messages as fit, and returns how many that was.
static size_t fill_batch(const message *messages, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned char *place = batch_add(&work, messages[i].size);
        if (!place)
            return i;
        memcpy(place, messages[i].bytes, messages[i].size);
    }
    return count;
}

static void hash_messages(const message *messages, size_t count, digest *results)
{
    size_t done = 0;
    while (done < count) {
        size_t added = fill_batch(messages + done, count - done);
        batch_run(&work, 0, true);
        for (size_t i = 0; i < added; i++)
            results[done + i] = batch_digest(&work, i);
        done += added;
    }
    if (is_checked)
        check_messages(messages, count, results);
}

// A file that has a place in the batch.
typedef struct {
    file_job *job;
    unsigned char *place;
    bool is_loaded;
    digest expected; // if the kernel is checked
} member;

static void load_member(member *file)
{
    file->is_loaded = load_file(file->job, file->place);
    if (file->is_loaded && is_checked)
        host_engine.hash_messages(&(message){file->place, file->job->size}, 1, &file->expected);
}

static void hash_members(member *members, size_t count)
{
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        load_member(&members[i]);
    batch_run(&work, 0, true);
    for (size_t i = 0; i < count; i++) {
        file_job *job = members[i].job;
        job->result = batch_digest(&work, i);
        if (members[i].is_loaded && is_checked)
            check_digest(job->result, members[i].expected, job->path, job->size);
    }

    // A file that failed, or changed size since it was looked at, is read again from the start.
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
        if (!place) { // the batch is full, so run it and start the next
            hash_members(members, member_count);
            member_count = 0;
            place = batch_add(&work, job->size);
        }
        members[member_count++] = (member){.job = job, .place = place};
    }
    if (member_count > 0)
        hash_members(members, member_count);
    free(members);

    for (file_job *job = jobs; job < jobs + count; job++)
        if (job->size > LONGEST_MESSAGE)
            hash_file_as_stream(&device_engine, job);
}

const engine device_engine = {"opencl", hash_messages, hash_files, hash_stream};
