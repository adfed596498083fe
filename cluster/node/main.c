// Polls MPI and the devices in one loop, so that a long kernel never keeps a request waiting.
#include "node.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static void ping(request *asked)
{
    reply(asked, CL_SUCCESS);
}

static void stop(request *asked)
{
    (void)asked;
    close_all_windows();
    link_close();
    _exit(EXIT_SUCCESS); // a driver's destructors could wait for a kernel that nobody wants
}

static handler *const handlers[OP_COUNT] = {
    [OP_DIRECTORY] = send_directory,
    [OP_PING] = ping,
    [OP_STOP] = stop,
    [OP_RELEASE] = release_object,
    [OP_LOAD_BINARY] = load_binary,
    [OP_BUILD] = build_program,
    [OP_COMPILE] = build_program,
    [OP_LINK] = build_program,
    [OP_GET_BINARY] = send_binary,
    [OP_CREATE_KERNEL] = create_kernel,
    [OP_KERNEL_INFO] = send_kernel_info,
    [OP_ARGUMENT_INFO] = send_kernel_info,
    [OP_TRY_ARGUMENT] = try_argument,
    [OP_LAUNCH] = launch_kernel,
    [OP_COPY] = copy_buffer,
    [OP_FILL] = fill_buffer,
    [OP_SEND] = transfer_buffer,
    [OP_RECEIVE] = transfer_buffer,
    [OP_CREATE_WINDOW] = create_window,
    [OP_FREE_WINDOW] = free_window,
    [OP_FILL_WINDOW] = fill_window,
    [OP_FIND_RANGES] = find_ranges,
    [OP_RUN_CHUNK] = run_chunk,
    [OP_SETTLE_LAUNCH] = settle_launch,
};

static void handle(message *incoming)
{
    request_header header;
    TAKE(incoming, header);
    if (header.operation >= OP_COUNT)
        oclab_fail("unknown request: do all hosts have the same build of oclab?");
    request asked = {message_move(incoming), header.operation, device_at(header.device),
                     header.listener};
    handlers[header.operation](&asked);
    message_free(&asked.body);
}

int main(void)
{
    oclab_program_name = "oclab-node";
    if (!getenv("OMPI_COMM_WORLD_RANK"))
        oclab_fail("this is the node service, which `oclab-cluster run` starts");
    prctl(PR_SET_PDEATHSIG, SIGKILL); // in case MPI's daemon on this host dies first
    capture_printing();
    link_open();

    for (;;) {
        link_poll(handle);
        poll_watched();
        struct timespec until;
        if (link_rest(&until))
            sleep_watching(until);
        else
            link_yield();
    }
}
