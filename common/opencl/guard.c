// The kernel gets a sub-buffer, which is the middle of a larger buffer:
//
//   | guard | the kernel's elements | guard |
#include "private.h"

#include <stdatomic.h>
#include <string.h>

// No two places hold the same pattern, so a copy from one guard to another shows too. As floats and
// doubles these are ordinary numbers, which change when 1 is added or they are doubled.
static unsigned char *draw_guards(uint64_t seed)
{
    oclab_random random = {seed};
    size_t count = 2 * (size_t)OCLAB_GUARD_BYTES / sizeof(uint64_t);
    uint64_t *words = oclab_allocate(count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = 0x4080808040808080 | (oclab_random_next(&random) & 0x007F7F7F007F7F7F);
    return (unsigned char *)words;
}

static void write_part(const oclab_runtime *cl, cl_mem buffer, size_t start, size_t size,
                       const void *bytes)
{
    OCLAB_CHECK(
        clEnqueueWriteBuffer(cl->queue, buffer, CL_TRUE, start, size, bytes, 0, NULL, NULL));
}

oclab_guarded oclab_guarded_create(const oclab_runtime *cl, const char *name, cl_mem_flags flags,
                                   size_t count, size_t element_size, const void *contents)
{
    static atomic_uint buffers_made;
    oclab_guarded made = {
        .name = name, .count = count, .element_size = element_size, .seed = buffers_made++};
    size_t size = count * element_size, guard = OCLAB_GUARD_BYTES;
    cl_int status;
    if (oclab_is_simulated(cl)) {
        made.buffer = clCreateBuffer(cl->context, flags, size, NULL, &status);
    } else {
        made.parent =
            clCreateBuffer(cl->context, CL_MEM_READ_WRITE, guard + size + guard, NULL, &status);
        OCLAB_CHECK(status);
        unsigned char *guards = draw_guards(made.seed);
        write_part(cl, made.parent, 0, guard, guards);
        write_part(cl, made.parent, guard + size, guard, guards + guard);
        free(guards);
        made.buffer = clCreateSubBuffer(made.parent, flags, CL_BUFFER_CREATE_TYPE_REGION,
                                        &(cl_buffer_region){guard, size}, &status);
    }
    OCLAB_CHECK(status);
    if (contents)
        write_part(cl, made.buffer, 0, size, contents);
    return made;
}

// Finds the changed byte of a guard that is nearest to the elements, as its distance from them.
// The distance of the adjoining byte is 1, and 0 means that none has changed.
static size_t nearest_change(const oclab_runtime *cl, cl_mem parent, size_t start,
                             const unsigned char *expected)
{
    size_t guard = OCLAB_GUARD_BYTES, nearest = 0;
    unsigned char *found = oclab_allocate(guard, 1);
    OCLAB_CHECK(
        clEnqueueReadBuffer(cl->queue, parent, CL_TRUE, start, guard, found, 0, NULL, NULL));
    bool has_changed = memcmp(found, expected, guard) != 0;
    for (size_t distance = 1; has_changed && nearest == 0; distance++) {
        size_t at = start == 0 ? guard - distance : distance - 1;
        nearest = found[at] != expected[at] ? distance : 0;
    }
    free(found);
    return nearest;
}

bool oclab_guarded_breach(const oclab_runtime *cl, const oclab_guarded *guarded, long long *index)
{
    if (!guarded->parent)
        return false;
    size_t guard = OCLAB_GUARD_BYTES, count = guarded->count, element = guarded->element_size;
    unsigned char *guards = draw_guards(guarded->seed);
    size_t before = nearest_change(cl, guarded->parent, 0, guards);
    size_t after = nearest_change(cl, guarded->parent, guard + count * element, guards + guard);
    free(guards);
    *index = after > 0 ? (long long)(count + (after - 1) / element)
                       : -(long long)((before + element - 1) / element);
    return before > 0 || after > 0;
}

char *oclab_guarded_fault(const oclab_runtime *cl, const oclab_guarded *guarded)
{
    long long index;
    if (!oclab_guarded_breach(cl, guarded, &index))
        return NULL;
    size_t count = guarded->count;
    return oclab_format("wrote out of bounds, to %s[%lld]: that buffer has %zu element%s",
                        guarded->name, index, count, count == 1 ? "" : "s");
}

void oclab_guarded_release(const oclab_guarded *guarded)
{
    OCLAB_CHECK(clReleaseMemObject(guarded->buffer));
    if (guarded->parent)
        OCLAB_CHECK(clReleaseMemObject(guarded->parent));
}
