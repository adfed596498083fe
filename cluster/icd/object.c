// What all objects share: reference counts, numbers, and the form of a query's answer.
#include "connection.h"

#include <string.h>

static size_t *free_ids, free_count, free_capacity, last_id;

void *new_object(size_t size, object_kind kind, void (*destroy)(void *self))
{
    object *made = oclab_allocate(1, size);
    *made = (object){&dispatch_table, kind, 1, destroy};
    return made;
}

void *retain(void *handle)
{
    if (handle)
        ((object *)handle)->references++;
    return handle;
}

void release(void *handle)
{
    object *released = handle;
    if (!released || --released->references > 0)
        return;
    released->destroy(released);
    explicit_bzero(released, sizeof *released); // so that a stale handle is likely to be noticed
    free(released);
}

bool is(const void *handle, object_kind kind)
{
    const object *candidate = handle;
    return candidate && candidate->dispatch == &dispatch_table && candidate->kind == kind;
}

static cl_int count_reference(void *handle, object_kind kind, bool up)
{
    LOCKED;
    if (!is(handle, kind))
        return kind;
    if (up)
        retain(handle);
    else
        release(handle);
    return CL_SUCCESS;
}

#define REFERENCE_COUNTED(Name, type, kind)                                                        \
    cl_int clRetain##Name(type handle)                                                             \
    {                                                                                              \
        return count_reference(handle, kind, true);                                                \
    }                                                                                              \
    cl_int clRelease##Name(type handle)                                                            \
    {                                                                                              \
        return count_reference(handle, kind, false);                                               \
    }

REFERENCE_COUNTED(Context, cl_context, CONTEXT)
REFERENCE_COUNTED(CommandQueue, cl_command_queue, QUEUE)
REFERENCE_COUNTED(MemObject, cl_mem, BUFFER)
REFERENCE_COUNTED(Program, cl_program, PROGRAM)
REFERENCE_COUNTED(Kernel, cl_kernel, KERNEL)
REFERENCE_COUNTED(Event, cl_event, EVENT)

size_t new_id(void)
{
    return free_count > 0 ? free_ids[--free_count] : ++last_id;
}

void free_id(size_t id)
{
    free_ids = oclab_reserve(free_ids, &free_capacity, free_count + 1, sizeof *free_ids);
    free_ids[free_count++] = id;
}

void *with_status(void *result, cl_int status, cl_int *status_out)
{
    if (status_out)
        *status_out = status;
    return status == CL_SUCCESS ? result : NULL;
}

void replace_text(char **text, const char *replacement)
{
    free(*text);
    *text = oclab_format("%s", replacement ? replacement : "");
}

cl_int give_bytes(info_out out, const void *bytes, size_t size)
{
    if (out.value && out.capacity < size)
        return CL_INVALID_VALUE;
    if (out.value && size > 0)
        memcpy(out.value, bytes, size);
    if (out.size)
        *out.size = size;
    return CL_SUCCESS;
}

cl_int give_text(info_out out, const char *text)
{
    return text ? give_bytes(out, text, strlen(text) + 1) : give_bytes(out, "", 1);
}
