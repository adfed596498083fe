// The bytes go to a file with no name, which the system removes however the program ends. The
// commit gives it a temporary name and renames that over the target. On a file system without
// such files (NFS, FAT) the temporary name exists from the start, and our handlers remove it.
#include <oclab/output.h>

#include "path.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <oclab/memory.h>
#include <oclab/random.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct oclab_output {
    int fd;
    bool unnamed;
    char *label;     // for messages
    char *target;    // NULL when writing directly
    char *temporary; // beside the target, because rename() can't cross file systems
    oclab_output *next;
};

static oclab_output *_Atomic open_outputs;
static atomic_bool committing;
static atomic_int deferred_signal;

static void remove_temporaries(void)
{
    for (const oclab_output *output = open_outputs; output; output = output->next)
        if (output->temporary)
            unlink(output->temporary);
}

static void on_signal(int number)
{
    if (committing) { // stopping now could replace one file of a pair
        deferred_signal = number;
        return;
    }
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void)
{
    static bool installed;
    if (installed)
        return;
    installed = true;

    atexit(remove_temporaries);
    at_quick_exit(remove_temporaries);
    signal(SIGXFSZ, SIG_IGN); // write() then reports a file size limit as an error

    const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction previous;
        sigaction(endings[i], NULL, &previous);
        if (previous.sa_handler != SIG_IGN) // as under nohup
            sigaction(endings[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
}

static void require(const oclab_output *output, bool succeeded)
{
    if (!succeeded)
        oclab_fail("cannot write %s: %s", output->label, strerror(errno));
}

// The descriptor of stdout or stderr if that is this file, as with /dev/stdout; else -1.
static int standard_stream_of(const struct stat *file)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat stream;
        if (fstat(fd, &stream) == 0 && oclab_same_inode(file, &stream))
            return fd;
    }
    return -1;
}

static void open_replacement(oclab_output *output, const char *path, const struct stat *old)
{
    // rename() would replace a file that its owner made read-only.
    require(output, !old || access(path, W_OK) == 0);

    output->target = oclab_path_follow(path);
    char name[32];
    snprintf(name, sizeof name, ".oclab-%016" PRIx64, oclab_fresh_seed());
    output->temporary = oclab_path_beside(output->target, name);

    char *folder = oclab_path_beside(output->target, ".");
    mode_t mode = old ? old->st_mode & ACCESSPERMS : DEFFILEMODE;
    if (access("/proc/self/fd", F_OK) == 0) // the commit names the file through this folder
        output->fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    free(folder);
    output->unnamed = output->fd >= 0;
    if (!output->unnamed)
        output->fd = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    require(output, output->fd >= 0);

    if (old) { // as far as we may: only root gives files away, and FAT has no modes
        (void)!fchown(output->fd, geteuid() == 0 ? old->st_uid : (uid_t)-1, old->st_gid);
        fchmod(output->fd, mode);
    }
}

oclab_output *oclab_output_open(const char *path)
{
    install_handlers();
    oclab_output *output = oclab_allocate(1, sizeof *output);
    output->fd = -1;
    output->label = oclab_format("%s", path ? oclab_quote(path).text : "to standard output");
    output->next = open_outputs;
    open_outputs = output;

    struct stat old;
    if (!path) {
        output->fd = dup(STDOUT_FILENO);
    } else if (stat(path, &old) != 0) {
        require(output, errno == ENOENT && *path);
        open_replacement(output, path, NULL);
    } else if (!S_ISREG(old.st_mode)) {
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
    } else if (standard_stream_of(&old) >= 0) {
        output->fd = dup(standard_stream_of(&old));
    } else {
        open_replacement(output, path, &old);
    }
    require(output, output->fd >= 0);
    return output;
}

void oclab_output_write(oclab_output *output, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(output->fd, (const char *)bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) // we inherited a non-blocking descriptor
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        else
            require(output, errno == EINTR);
    }
}

static void finish_writing(const oclab_output *output)
{
    if (output->unnamed) {
        char self[32];
        snprintf(self, sizeof self, "/proc/self/fd/%d", output->fd);
        require(output,
                linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0);
    }
    require(output, close(output->fd) == 0); // NFS reports a full disk only now
}

void oclab_output_commit_all(void)
{
    committing = true;
    // All that is likely to fail happens to every file before any is replaced.
    for (const oclab_output *output = open_outputs; output; output = output->next)
        finish_writing(output);
    for (const oclab_output *output = open_outputs; output; output = output->next)
        require(output, !output->target || rename(output->temporary, output->target) == 0);

    while (open_outputs) {
        oclab_output *output = open_outputs;
        open_outputs = output->next;
        free(output->label);
        free(output->target);
        free(output->temporary);
        free(output);
    }
    committing = false;
    if (deferred_signal)
        raise(deferred_signal);
}
