// Becoming rank 0. mpirun starts a stand-in for that rank, and `oclab-cluster run` passes us the
// stand-in's environment, which is all that MPI_Init looks at. So the application is nobody's
// child but the launcher's, keeps its own streams, and needs no MPI job until it uses OpenCL.
#include "connection.h"

#include "door.h"
#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SECONDS_TO_OBEY = 2 };

static int door;

// The launcher hangs up when a node is lost, and has said which.
OCLAB_NORETURN static void end_application(void)
{
    kill(getpid(), SIGTERM); // gives it a chance to remove unfinished files
    sleep(SECONDS_TO_OBEY);
    _exit(EXIT_FAILURE);
}

static void *watch_launcher(void *nothing)
{
    (void)nothing;
    char ignored;
    while (read(door, &ignored, 1) < 0 && errno == EINTR)
        continue;
    end_application();
}

// Variables arrive as NAME=VALUE with a NUL after each, and an empty one at the end.
// Returns the names of those that were not set before.
static message adopt_environment(void)
{
    message added = {0};
    FILE *stream = fdopen(dup(door), "r");
    char *entry = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    while (stream && (length = getdelim(&entry, &capacity, '\0', stream)) > 1) {
        char *value = entry;
        const char *name = strsep(&value, "=");
        if (!value || !(strstr(name, "OMPI_") == name || strstr(name, "PMIX_") == name ||
                        strcmp(name, "HWLOC_COMPONENTS") == 0))
            continue;
        if (!getenv(name))
            put_text(&added, name);
        setenv(name, value, true);
    }
    if (length != 1)
        end_application();
    free(entry);
    fclose(stream);
    return added;
}

void join_job(void)
{
    int has_own_mpi;
    MPI_Initialized(&has_own_mpi);
    if (has_own_mpi)
        oclab_fail("this program uses MPI itself, which the cluster's driver cannot share");

    door = door_knock(getenv(LAUNCHER_VARIABLE));
    if (door < 0)
        oclab_fail("the `oclab-cluster run` that started this program has ended");
    message added = adopt_environment();

    start_thread(watch_launcher);
    link_open();

    while (added.taken < added.size) // the application's children are not rank 0
        unsetenv(take_blob(&added).bytes);
    message_free(&added);
}

void report_joined(void)
{
    send(door, "", 1, MSG_NOSIGNAL);
}
