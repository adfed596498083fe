// A context is only a list of devices. The nodes know nothing of it.
#include "connection.h"

size_t index_in_context(cl_context context, cl_device_id device)
{
    size_t index = 0;
    while (index < context->device_count && context->devices[index] != device)
        index++;
    return index;
}

bool context_has(cl_context context, cl_device_id device)
{
    return index_in_context(context, device) < context->device_count;
}

typedef struct {
    context_notify *notify;
    void *data;
    char *text;
} notice;

static void deliver(void *context)
{
    notice *due = context;
    due->notify(due->text, NULL, 0, due->data);
    free(due->text);
    free(due);
}

void tell_application(cl_context context, char *text)
{
    if (!context->notify) {
        dprintf(2, "%s: %s\n", oclab_program_name, text); // another thread may hold stderr's lock
        free(text);
        return;
    }
    notice *due = oclab_allocate(1, sizeof *due);
    *due = (notice){context->notify, context->notify_data, text};
    call_later(deliver, due);
}

static void destroy_context(void *self)
{
    free(((cl_context)self)->devices);
}

static cl_int keep_properties(cl_context context, const cl_context_properties *properties)
{
    size_t count = 0;
    for (; properties && properties[count]; count += 2) {
        cl_context_properties name = properties[count];
        bool repeated = count > 2 || (count == 2 && name == properties[0]);
        if (repeated || (name != CL_CONTEXT_PLATFORM && name != CL_CONTEXT_INTEROP_USER_SYNC))
            return CL_INVALID_PROPERTY;
        if (name == CL_CONTEXT_PLATFORM &&
            properties[count + 1] != (cl_context_properties)&the_platform)
            return CL_INVALID_PLATFORM;
        context->properties[count] = name;
        context->properties[count + 1] = properties[count + 1];
    }
    context->property_count = properties ? count + 1 : 0;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                           const cl_device_id *devices, context_notify *notify, void *notify_data,
                           cl_int *status_out)
{
    if (!devices || device_count == 0 || (!notify && notify_data))
        return with_status(NULL, CL_INVALID_VALUE, status_out);

    cl_context context = new_object(sizeof *context, CONTEXT, destroy_context);
    context->notify = notify;
    context->notify_data = notify_data;
    context->devices = oclab_allocate(device_count, sizeof *devices);
    cl_int status = keep_properties(context, properties);
    for (cl_uint i = 0; i < device_count && status == CL_SUCCESS; i++) {
        if (!is(devices[i], DEVICE))
            status = CL_INVALID_DEVICE;
        else if (!context_has(context, devices[i]))
            context->devices[context->device_count++] = devices[i];
    }
    if (status != CL_SUCCESS)
        release(context);
    return with_status(context, status, status_out);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_notify *notify, void *notify_data, cl_int *status_out)
{
    cl_uint count;
    cl_int status = clGetDeviceIDs(NULL, type, 0, NULL, &count);
    if (status != CL_SUCCESS)
        return with_status(NULL, status, status_out);

    cl_device_id *devices = oclab_allocate(count, sizeof *devices);
    clGetDeviceIDs(NULL, type, count, devices, NULL);
    cl_context made = clCreateContext(properties, count, devices, notify, notify_data, status_out);
    free(devices);
    return made;
}

cl_int clGetContextInfo(cl_context context, cl_context_info query, size_t capacity, void *value,
                        size_t *size)
{
    LOCKED;
    info_out out = {capacity, value, size};
    if (!is(context, CONTEXT))
        return CL_INVALID_CONTEXT;
    switch (query) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return GIVE(out, cl_uint, context->base.references);
    case CL_CONTEXT_NUM_DEVICES:
        return GIVE(out, cl_uint, (cl_uint)context->device_count);
    case CL_CONTEXT_DEVICES:
        return give_bytes(out, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return give_bytes(out, context->properties,
                          context->property_count * sizeof(cl_context_properties));
    default:
        return CL_INVALID_VALUE;
    }
}
