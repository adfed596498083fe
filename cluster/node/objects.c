// The OpenCL objects that stand behind the application's.
#include "node.h"

#include <string.h>

struct object {
    object_kind kind;
    void *handle;
};

void *find_object(device *owner, size_t id)
{
    return id < owner->object_capacity ? owner->objects[id].handle : NULL;
}

static void release(struct object old)
{
    if (old.kind == QUEUE)
        drop_spare_stages(old.handle);
    if (old.kind == QUEUE)
        clReleaseCommandQueue(old.handle);
    else if (old.kind == BUFFER)
        clReleaseMemObject(old.handle);
    else if (old.kind == PROGRAM)
        clReleaseProgram(old.handle);
    else if (old.kind == KERNEL)
        clReleaseKernel(old.handle);
}

void store_object(device *owner, size_t id, object_kind kind, void *handle)
{
    size_t known = owner->object_capacity;
    owner->objects =
        oclab_reserve(owner->objects, &owner->object_capacity, id + 1, sizeof *owner->objects);
    memset(owner->objects + known, 0, (owner->object_capacity - known) * sizeof *owner->objects);

    release(owner->objects[id]);
    owner->objects[id] = (struct object){handle ? kind : NO_OBJECT, handle};
}

void release_object(request *asked)
{
    store_object(asked->device, take_number(&asked->body), NO_OBJECT, NULL);
}

// Like the two below, this does nothing after an earlier failure, so a caller checks only once.
cl_command_queue find_queue(device *owner, size_t id, cl_int *status)
{
    if (!*status && !find_object(owner, id) && !(*status = open_device(owner)))
        store_object(
            owner, id, QUEUE,
            clCreateCommandQueue(owner->context, owner->id, CL_QUEUE_PROFILING_ENABLE, status));
    return find_object(owner, id);
}

cl_mem find_buffer(device *owner, buffer_name name, cl_int *status)
{
    if (!*status && !find_object(owner, name.id) && !(*status = open_device(owner)))
        store_object(owner, name.id, BUFFER,
                     clCreateBuffer(owner->context, CL_MEM_READ_WRITE, name.size, NULL, status));
    return find_object(owner, name.id);
}

cl_mem find_view(device *owner, buffer_view view, cl_int *status)
{
    if (view.id == 0)
        return NULL;
    cl_mem whole = find_buffer(owner, view.whole, status);
    if (!*status && !find_object(owner, view.id))
        store_object(
            owner, view.id, BUFFER,
            clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &view.region, status));
    return find_object(owner, view.id);
}
