// Making commands.
#include "distributed.h"

cl_int check_call(enqueue_call call)
{
    if (!is(call.queue, QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if ((call.wait_count > 0) != (call.wait_list != NULL))
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < call.wait_count; i++) {
        if (!is(call.wait_list[i], EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (call.wait_list[i]->context != call.queue->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

void count_reply(listener *self, cl_int status, message *reply)
{
    command *owner = (command *)self;
    if (owner->is_native && owner->state == RUNNING)
        TAKE(reply, owner->took);
    if (owner->status == CL_SUCCESS)
        owner->status = status;
    owner->outstanding--;
}

command *new_command(enqueue_call call, cl_command_type type)
{
    command *made = oclab_allocate(1, sizeof *made);
    made->listener.hear = count_reply;
    made->queue = call.queue;
    made->devices = &call.queue->device;
    made->device_count = 1;
    made->event = new_event(call.queue->context, call.queue, type);
    made->wait_count = call.wait_count;
    made->wait_list = oclab_allocate(call.wait_count, sizeof(cl_event));
    for (cl_uint i = 0; i < call.wait_count; i++)
        made->wait_list[i] = retain(call.wait_list[i]);
    return made;
}

command *new_native_command(enqueue_call call, cl_command_type type, operation wanted)
{
    command *made = new_command(call, type);
    made->is_native = true;
    made->request = begin_request(call.queue->device, wanted, &made->listener);
    put_number(&made->request, call.queue->id);
    return made;
}

void add_access(command *user, cl_mem buffer, size_t offset, size_t size, access_mode mode)
{
    user->accesses = oclab_reserve(user->accesses, &user->access_capacity, user->access_count + 1,
                                   sizeof *user->accesses);
    range bytes = {buffer->origin + offset, buffer->origin + offset + size};
    user->accesses[user->access_count++] = (buffer_access){retain(buffer), bytes, mode};
}

void free_command(command *ended)
{
    for (size_t i = 0; i < ended->access_count; i++)
        release(ended->accesses[i].buffer);
    for (size_t i = 0; i < ended->wait_count; i++)
        release(ended->wait_list[i]);
    free_split_launch(ended->split);
    release(ended->kernel);
    release(ended->event);
    message_free(&ended->request);
    free(ended->accesses);
    free(ended->arrivals);
    free(ended->wait_list);
    free(ended);
}

char *explain_failure(cl_device_id device, cl_int status)
{
    return oclab_format("a command for node %td (%s) failed with OpenCL error %d",
                        device->node - the_platform.nodes, device->node->name, status);
}

cl_int take_failure(cl_command_queue queue)
{
    cl_int failure = queue->unreported_failure;
    queue->unreported_failure = CL_SUCCESS;
    return failure;
}

cl_int submit(command *made, enqueue_call call)
{
    cl_event event = retain(made->event);
    add_to_queue(made);
    spread_news();

    cl_int status = CL_SUCCESS;
    if (call.blocking) {
        while (event->status > CL_COMPLETE)
            await_news();
        cl_int earlier = take_failure(call.queue); // or its bytes would pass for a kernel's result
        status = event->status ? event->status : earlier;
    }
    if (call.event && status == CL_SUCCESS)
        *call.event = event;
    else
        release(event);
    return status;
}
