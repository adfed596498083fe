// What goes back to the application: replies, and the text that kernels print.
#include "node.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

message begin_reply(const request *asked, cl_int status)
{
    message answer = {0};
    reply_header header = {asked->listener, status};
    PUT(&answer, header);
    return answer;
}

void reply(const request *asked, cl_int status)
{
    message answer = begin_reply(asked, status);
    link_send(APPLICATION_RANK, &answer);
}

void reply_with(const request *asked, cl_int status, const void *value, size_t size)
{
    message answer = begin_reply(asked, status);
    put_blob(&answer, value, size);
    link_send(APPLICATION_RANK, &answer);
}

// A kernel's printf writes to this process's stdout. mpirun could relay that, but at no particular
// time; OpenCL wants it out before the kernel's event completes.
void capture_printing(void)
{
    int file = memfd_create("printed", MFD_CLOEXEC);
    if (file < 0 || fcntl(file, F_SETFL, O_APPEND) < 0 || dup2(file, STDOUT_FILENO) < 0)
        oclab_fail("cannot capture what kernels print: %s", strerror(errno));
    close(file);
}

void forward_printing(void)
{
    static off_t forwarded;
    static char text[1 << 16];
    fflush(stdout);
    for (ssize_t size; (size = pread(STDOUT_FILENO, text, sizeof text, forwarded)) > 0;) {
        reply_with(&(request){0}, CL_SUCCESS, text, (size_t)size);
        forwarded += size;
        fallocate(STDOUT_FILENO, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, forwarded);
    }
}
