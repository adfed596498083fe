// A submission for the tests of isolation. It makes one system call that no usual command makes,
// and exits with 0 if that succeeded. Usage: reach_out ACTION TARGET
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum { FCHMODAT2 = 452 };

// A name that starts with @ is an abstract one.
static struct sockaddr_un unix_address(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (name[0] == '@')
        address.sun_path[0] = '\0';
    return address;
}

// Takes connections until its stdin ends.
static bool serve(const char *name)
{
    struct sockaddr_un address = unix_address(name);
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(server, (struct sockaddr *)&address, sizeof address) != 0 || listen(server, 99) != 0)
        return false;
    puts("ready");
    fflush(stdout);
    return getchar() == EOF;
}

static bool act(const char *action, const char *target)
{
    struct sockaddr_un address = unix_address(target);
    if (strcmp(action, "serve") == 0)
        return serve(target);
    if (strcmp(action, "connect") == 0)
        return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address,
                        sizeof address);
    if (strcmp(action, "socket") == 0)
        return socket(strcmp(target, "unix-datagram") == 0 ? AF_UNIX : AF_INET,
                      strcmp(target, "tcp") == 0 ? SOCK_STREAM : SOCK_DGRAM, 0) >= 0;
    if (strcmp(action, "truncate") == 0)
        return truncate(target, 0) == 0;
    if (strcmp(action, "open-truncating") == 0)
        return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (strcmp(action, "open-for-nothing") == 0)
        return open(target, O_ACCMODE) >= 0;
    if (strcmp(action, "fchmod") == 0)
        return fchmod(open(target, O_RDONLY), S_IRWXU) == 0;
    if (strcmp(action, "fchmodat2") == 0)
        return syscall(FCHMODAT2, AT_FDCWD, target, S_IRWXU, 0) == 0;
    if (strcmp(action, "tmpfile") == 0)
        return tmpfile() != NULL;
    abort();
}

int main(int argc, char **argv)
{
    return argc == 3 && act(argv[1], argv[2]) ? 0 : 1;
}
