// Distributed buffers. Each node of the context holds one block, and nothing here tracks copies:
// the blocks are always current between commands.
#include "distributed.h"

enum { DEFAULT_GRANULE = sizeof(cl_long16) };

static bool context_has_node(cl_context context, const node *candidate)
{
    for (size_t i = 0; i < context->device_count; i++)
        if (context->devices[i]->node == candidate)
            return true;
    return false;
}

static size_t parts_before(cl_context context, const node *end)
{
    size_t count = 0;
    for (const node *each = the_platform.nodes; each < end; each++)
        count += context_has_node(context, each);
    return count;
}

size_t part_of(cl_context context, cl_device_id device)
{
    return parts_before(context, device->node);
}

size_t part_count(cl_context context)
{
    return parts_before(context, the_platform.nodes + the_platform.node_count);
}

static cl_int create_window(cl_mem buffer)
{
    answer *answers = oclab_allocate(the_platform.node_count, sizeof *answers);
    for (size_t i = 0; i < the_platform.node_count; i++) {
        message request = begin_request(NULL, OP_CREATE_WINDOW, expect(&answers[i]));
        put_number(&request, buffer->id);
        put_number(&request, buffer->size);
        put_number(&request, buffer->block_size);
        put_number(&request, buffer->part_count);
        for (size_t part = 0; part < buffer->part_count; part++)
            put_number(&request, (size_t)buffer->holders[part]->node->rank);
        send_request(&the_platform.nodes[i], &request);
    }
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < the_platform.node_count; i++) {
        status = await_answer(&answers[i]); // they all agree
        message_free(&answers[i].reply);
    }
    free(answers);
    buffer->has_window = status == CL_SUCCESS;
    return status;
}

void free_window(cl_mem buffer)
{
    for (size_t i = 0; buffer->has_window && i < the_platform.node_count; i++) {
        message request = begin_request(NULL, OP_FREE_WINDOW, NULL);
        put_number(&request, buffer->id);
        send_request(&the_platform.nodes[i], &request);
    }
    free(buffer->holders);
}

static cl_int write_contents(cl_mem buffer, const void *contents)
{
    command writer = {.listener = {count_reply}};
    layout all = contiguous(0, buffer->size);
    transfer(&writer, (place){.host = (char *)contents, .shape = all},
             (place){.whole = buffer, .shape = all});
    while (writer.outstanding > 0)
        await_news();
    return writer.status;
}

cl_mem create_distributed_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                 size_t granule, const void *contents, cl_int *status_out)
{
    LOCKED;
    flags &= ~CL_MEM_DISTRIBUTED_OCLAB;
    cl_int status = check_creation(context, flags, 1, contents);
    if (status == CL_SUCCESS && (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)))
        status = CL_INVALID_VALUE;
    if (status == CL_SUCCESS && (size == 0 || size > SIZE_MAX / 4 || granule > size))
        status = CL_INVALID_BUFFER_SIZE;
    if (status != CL_SUCCESS)
        return with_status(NULL, status, status_out);

    cl_mem buffer = new_whole_buffer(context, flags | CL_MEM_DISTRIBUTED_OCLAB, size);
    buffer->granule = granule ? granule : DEFAULT_GRANULE;
    buffer->part_count = part_count(context);
    buffer->block_size = block_size(size, buffer->granule, buffer->part_count);
    buffer->holders = oclab_allocate(buffer->part_count, sizeof(cl_device_id));
    for (size_t i = 0; i < context->device_count; i++)
        buffer->holders[part_of(context, context->devices[i])] = context->devices[i];

    status = create_window(buffer);
    if (status == CL_SUCCESS && contents)
        status = write_contents(buffer, contents);
    if (status != CL_SUCCESS)
        release(buffer);
    return with_status(buffer, status, status_out);
}

cl_int give_parts(info_out out, cl_mem buffer)
{
    cl_mem_part_oclab *parts = oclab_allocate(buffer->part_count, sizeof *parts);
    size_t count = 0;
    for (; count < buffer->part_count && count * buffer->block_size < buffer->size; count++) {
        range block = block_of(buffer->size, buffer->block_size, count);
        parts[count] =
            (cl_mem_part_oclab){block.begin, range_size(block),
                                (cl_uint)(buffer->holders[count]->node - the_platform.nodes)};
    }
    cl_int status = give_bytes(out, parts, count * sizeof *parts);
    free(parts);
    return status;
}

place first_block(place wide)
{
    cl_mem buffer = wide.whole;
    size_t part = wide.shape.offset / buffer->block_size;
    range bytes =
        intersect(layout_row(wide.shape, 0), block_of(buffer->size, buffer->block_size, part));
    return (place){buffer->holders[part], buffer, NULL, contiguous(bytes.begin, range_size(bytes))};
}

// The command's `request` holds the pattern.
void fill_window(command *filler)
{
    cl_mem buffer = filler->accesses[0].buffer;
    for (size_t part = 0; part < buffer->part_count; part++) {
        range bytes =
            intersect(filler->accesses[0].bytes, block_of(buffer->size, buffer->block_size, part));
        if (range_size(bytes) == 0)
            continue;
        message request = begin_request(NULL, OP_FILL_WINDOW, &filler->listener);
        put_number(&request, buffer->id);
        PUT(&request, bytes);
        put_bytes(&request, filler->request.bytes, filler->request.size);
        filler->outstanding++;
        send_request(buffer->holders[part]->node, &request);
    }
}
