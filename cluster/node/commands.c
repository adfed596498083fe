// The commands that a device carries out by itself, on the twin of the application's queue.
#include "node.h"

static void report_end(void *context, cl_int status, timing took)
{
    forward_printing();
    message answer = begin_reply(&(request){.listener = context}, status);
    PUT(&answer, took);
    link_send(APPLICATION_RANK, &answer);
}

void launch_kernel(request *asked)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = find_queue(asked->device, take_number(&asked->body), &status);
    cl_kernel kernel = find_object(asked->device, take_number(&asked->body));
    nd_range grid;
    TAKE(&asked->body, grid);

    size_t count = take_number(&asked->body);
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = set_argument(asked, kernel, i, (argument_kind)take_number(&asked->body));

    cl_event event = NULL;
    if (status == CL_SUCCESS)
        status = enqueue_range(queue, kernel, &grid, &event);
    watch(queue, status, event, report_end, asked->listener);
}

static cl_mem take_buffer(request *asked, cl_int *status)
{
    buffer_name name;
    TAKE(&asked->body, name);
    return find_buffer(asked->device, name, status);
}

// Within one buffer a Rect copy needs equal pitches, which two sub-buffers need not have.
static cl_int copy_rows(cl_command_queue queue, cl_mem source, layout from, cl_mem target,
                        layout to, cl_event *last)
{
    cl_int status = CL_SUCCESS;
    for (size_t row = 0, count = from.rows * from.slices; row < count && !status; row++)
        status = clEnqueueCopyBuffer(queue, source, target, layout_row(from, row).begin,
                                     layout_row(to, row).begin, from.width, 0, NULL,
                                     row + 1 == count ? last : NULL);
    return status;
}

void copy_buffer(request *asked)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = find_queue(asked->device, take_number(&asked->body), &status);
    layout from, to;
    cl_mem source = take_buffer(asked, &status);
    TAKE(&asked->body, from);
    cl_mem target = take_buffer(asked, &status);
    TAKE(&asked->body, to);

    cl_event event = NULL;
    if (status == CL_SUCCESS && (from.rows * from.slices == 1 || source == target))
        status = copy_rows(queue, source, from, target, to, &event);
    else if (status == CL_SUCCESS)
        status = clEnqueueCopyBufferRect(
            queue, source, target, layout_corner(from).at, layout_corner(to).at,
            (size_t[]){from.width, from.rows, from.slices}, from.row_pitch, from.slice_pitch,
            to.row_pitch, to.slice_pitch, 0, NULL, &event);
    watch(queue, status, event, report_end, asked->listener);
}

void fill_buffer(request *asked)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = find_queue(asked->device, take_number(&asked->body), &status);
    cl_mem buffer = take_buffer(asked, &status);
    layout shape;
    TAKE(&asked->body, shape);
    blob pattern = take_blob(&asked->body);

    cl_event event = NULL;
    if (status == CL_SUCCESS)
        status = clEnqueueFillBuffer(queue, buffer, pattern.bytes, pattern.size, shape.offset,
                                     shape.width, 0, NULL, &event);
    watch(queue, status, event, report_end, asked->listener);
}
