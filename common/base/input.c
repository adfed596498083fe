#include <oclab/input.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

// A writer can put a pipe in packet mode, as `dd oflag=direct` does, and the reader cannot tell.
// There, read() discards the part of a packet that doesn't fit. A packet is at most a page.
static bool may_cut_a_packet(int fd, size_t capacity)
{
    struct stat status;
    return capacity < (size_t)sysconf(_SC_PAGESIZE) && fstat(fd, &status) == 0 &&
           S_ISFIFO(status.st_mode);
}

// splice() moves just the bytes that we ask for, and leaves the rest of the packet in the pipe.
static ssize_t read_through_relay(int fd, char *buffer, size_t capacity)
{
    int relay[2];
    if (pipe2(relay, O_CLOEXEC) != 0)
        return -1;
    ssize_t moved = splice(fd, NULL, relay[1], NULL, capacity, 0);
    for (ssize_t taken = 0; taken < moved;) {
        ssize_t count = read(relay[0], buffer + taken, (size_t)(moved - taken));
        if (count < 0)
            moved = -1;
        taken += count;
    }
    close(relay[0]);
    close(relay[1]);
    return moved;
}

ssize_t oclab_input_read(int fd, void *buffer, size_t capacity)
{
    for (;;) {
        ssize_t count = may_cut_a_packet(fd, capacity) ? read_through_relay(fd, buffer, capacity)
                                                       : read(fd, buffer, capacity);
        if (count >= 0 || (errno != EAGAIN && errno != EINTR))
            return count;
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    }
}
