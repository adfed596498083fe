#include "launcher.h"

#include "core/guest.h"
#include "door.h"
#include "platform.h"
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static int launcher = -1;

// 0 once the launcher has hung up.
static size_t receive(char *bytes, size_t capacity)
{
    for (;;) {
        ssize_t size = read(launcher, bytes, capacity);
        if (size >= 0)
            return (size_t)size;
        if (errno != EINTR)
            return 0;
    }
}

static bool has_ended(const message *list)
{
    return list->size >= 2 && list->bytes[list->size - 2] == '\0' &&
           list->bytes[list->size - 1] == '\0';
}

cl_int ask_launcher_for_nodes(message *variables)
{
    const char *door = getenv(LAUNCHER_VARIABLE);
    launcher = door ? door_knock(door) : -1;
    if (launcher < 0) {
        print_complaint(this_platform.signature,
                        "cannot reach the `oclab-cluster run` that started this program");
        return CL_OUT_OF_RESOURCES;
    }
    while (!has_ended(variables)) {
        char bytes[4096];
        size_t size = receive(bytes, sizeof bytes);
        if (size == 0) // it has said why
            return CL_OUT_OF_RESOURCES;
        put_bytes(variables, bytes, size);
        if (variables->is_broken)
            return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

void report_joined(void)
{
    send(launcher, "", 1, MSG_NOSIGNAL);
}

void leave_launcher(void)
{
    shutdown(launcher, SHUT_WR);
}

void await_hang_up(void)
{
    char ignored;
    while (receive(&ignored, 1) > 0)
        continue;
}
