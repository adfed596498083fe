// The loops that a C programmer would write, on one thread, and the C library's sort.
#include "peer.h"

#include <string.h>

static void repeat(peer_job *job, void (*work)(const void *input, size_t count, uint32_t *output))
{
    double start;
    do {
        start = oclab_now();
        work(job->input, job->sides[0], job->output);
    } while (peer_round(oclab_since(start)));
}

static void scan(const void *input, size_t count, uint32_t *sums)
{
    const uint32_t *values = input;
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += values[i];
}

// Without a branch, which on random values would be mispredicted half of the time.
static void compact(const void *input, size_t count, uint32_t *kept)
{
    const uint32_t *values = input;
    for (size_t i = 0; i < count; i++) {
        uint32_t value = values[i];
        *kept = value;
        kept += value % 2;
    }
}

static void histogram(const void *input, size_t count, uint32_t *bins)
{
    const uint8_t *bytes = input;
    memset(bins, 0, 256 * sizeof *bins);
    for (size_t i = 0; i < count; i++)
        bins[bytes[i]]++;
}

static int by_value(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void sort(const void *input, size_t count, uint32_t *sorted)
{
    memcpy(sorted, input, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_value);
}

static void run_scan(peer_job *job)
{
    repeat(job, scan);
}

static void run_compact(peer_job *job)
{
    repeat(job, compact);
}

static void run_histogram(peer_job *job)
{
    repeat(job, histogram);
}

static void run_sort(peer_job *job)
{
    repeat(job, sort);
}

const peer peers[] = {{"clscan", run_scan},
                      {"clcompact", run_compact},
                      {"clhistogram", run_histogram},
                      {"ompsort", run_sort},
                      {0}};
