// Who has which bytes of a buffer, and moving them. A read makes a copy; a write outdates the
// other copies. Bytes go straight from one node to another, never through the application.
#include "distributed.h"

static replica *replica_on(cl_mem whole, cl_device_id device)
{
    return &whole->replicas[index_in_context(whole->context, device)]; // NULL gives the host's
}

buffer_name name_on(cl_mem buffer, cl_device_id device)
{
    replica_on(buffer->whole, device)->exists = !is_distributed(buffer);
    return (buffer_name){buffer->whole->id, buffer->whole->size};
}

static void count_transfer(void *context)
{
    ((command *)context)->outstanding--;
}

static void start_end(command *owner, operation direction, place here, place there, int tag)
{
    int peer = there.device ? there.device->node->rank : APPLICATION_RANK;
    owner->outstanding++;
    if (here.device) {
        transfer_end end = {name_on(here.whole, here.device), here.shape, peer, tag,
                            is_distributed(here.whole)};
        message request = begin_request(here.device, direction, &owner->listener);
        PUT(&request, end);
        send_request(here.device->node, &request);
    } else if (direction == OP_SEND) {
        link_send_bulk(peer, tag, here.host + here.shape.offset, here.shape, count_transfer, owner);
    } else {
        link_receive_bulk(peer, tag, here.host + here.shape.offset, here.shape, count_transfer,
                          owner);
    }
}

static void transfer_piece(command *owner, place from, place to)
{
    int tag = link_new_tag();
    start_end(owner, OP_RECEIVE, to, from, tag);
    start_end(owner, OP_SEND, from, to, tag);
}

static bool is_in_blocks(place end)
{
    return end.whole && is_distributed(end.whole);
}

void transfer(command *owner, place from, place to)
{
    if (!is_in_blocks(from) && !is_in_blocks(to)) {
        transfer_piece(owner, from, to);
        return;
    }
    for (size_t size; from.shape.width > 0;) {
        place source = is_in_blocks(from) ? first_block(from) : from;
        place target = is_in_blocks(to) ? first_block(to) : to;
        size = source.shape.width < target.shape.width ? source.shape.width : target.shape.width;
        source.shape = contiguous(from.shape.offset, size);
        target.shape = contiguous(to.shape.offset, size);
        transfer_piece(owner, source, target);
        from.shape = contiguous(from.shape.offset + size, from.shape.width - size);
        to.shape = contiguous(to.shape.offset + size, to.shape.width - size);
    }
}

bool has_contents(cl_mem whole, range bytes)
{
    for (size_t i = 0; i <= whole->context->device_count; i++)
        if (range_size(ranges_first_present(&whole->replicas[i].current, bytes)) > 0)
            return true;
    return is_distributed(whole);
}

static void fetch(command *user, cl_mem whole, cl_device_id source, cl_device_id target,
                  range bytes)
{
    layout shape = contiguous(bytes.begin, range_size(bytes));
    transfer(user, (place){source, whole, whole->host, shape}, (place){target, whole, NULL, shape});

    replica *filled = replica_on(whole, target);
    ranges_add(&filled->current, bytes);
    user->arrivals = oclab_reserve(user->arrivals, &user->arrival_capacity, user->arrival_count + 1,
                                   sizeof *user->arrivals);
    user->arrivals[user->arrival_count++] = (arrival){filled, bytes};
}

static void fetch_from(command *user, cl_mem whole, cl_device_id source, cl_device_id target,
                       range wanted)
{
    const range_set *offered = &replica_on(whole, source)->current;
    const range_set *present = &replica_on(whole, target)->current;
    for (range gap; range_size(gap = ranges_first_missing(present, wanted)) > 0;) {
        range found = ranges_first_present(offered, gap);
        if (range_size(found) > 0)
            fetch(user, whole, source, target, found);
        wanted.begin = range_size(found) > 0 ? found.end : gap.end;
    }
}

static void mark_arrivals(const command *user, size_t first, void (*mark)(range_set *, range))
{
    for (size_t i = first; i < user->arrival_count; i++)
        mark(&user->arrivals[i].target->current, user->arrivals[i].bytes);
}

static void gather_on(command *user, cl_device_id target)
{
    cl_context context = user->queue->context;
    size_t first = user->arrival_count;
    for (size_t i = 0; i < user->access_count; i++) {
        buffer_access access = user->accesses[i];
        if (access.mode == OVERWRITES)
            continue;
        fetch_from(user, access.buffer->whole, NULL, target, access.bytes);
        for (size_t source = 0; source < context->device_count; source++)
            fetch_from(user, access.buffer->whole, context->devices[source], target, access.bytes);
    }
    // They were marked so as not to be fetched twice, but no other device can have them from here
    // yet.
    mark_arrivals(user, first, ranges_remove);
}

void gather(command *user)
{
    for (size_t i = 0; i < user->device_count; i++)
        gather_on(user, user->devices[i]);
}

static void record_use(buffer_access access, cl_device_id device)
{
    cl_mem whole = access.buffer->whole;
    if (is_distributed(whole))
        return;
    if (access.mode != READS) {
        for (size_t i = 0; i < whole->context->device_count; i++)
            ranges_remove(&whole->replicas[i].current, access.bytes);
        ranges_add(&replica_on(whole, device)->current, access.bytes);
    }

    range_set *first_contents = &replica_on(whole, NULL)->current;
    ranges_remove(first_contents, access.bytes);
    if (first_contents->count == 0 && !whole->was_mapped && !(whole->flags & CL_MEM_USE_HOST_PTR)) {
        free(whole->host);
        whole->host = NULL;
    }
}

void end_gathering(command *user)
{
    if (user->status != CL_SUCCESS)
        return;
    mark_arrivals(user, 0, ranges_add);
    for (size_t i = 0; i < user->access_count; i++)
        record_use(user->accesses[i], user->queue->device);
}
