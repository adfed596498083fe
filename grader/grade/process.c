#include "process.h"

#include "descendants.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_MIB = 1, FILE_MIB = 64, MEMORY_MIB = 2048, MOST_PROCESSES = 64, CANNOT_START = 127 };

static char *scratch;
static volatile sig_atomic_t stop_signal;

static void clean_up(void)
{
    kill_descendants();
    remove_folder(scratch);
}

static void note_signal(int number)
{
    stop_signal = number;
}

const char *scratch_folder(void)
{
    if (scratch)
        return scratch;
    const char *parent = getenv("TMPDIR");
    scratch = oclab_format("%s/oclab-grade.XXXXXX", absolute(parent && *parent ? parent : "/tmp"));
    if (!mkdtemp(scratch))
        oclab_fail("cannot make a scratch folder: %s", strerror(errno));

    prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans become our children, so none can slip away
    atexit(clean_up);
    at_quick_exit(clean_up);
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    signal(SIGHUP, note_signal);
    signal(SIGPIPE, SIG_IGN);
    return scratch;
}

const char *find_program(const char *name)
{
    char *folders = format("%s", getenv("PATH") ? getenv("PATH") : "");
    for (char *folder; (folder = strsep(&folders, ":"));)
        if (folder[0] == '/' && access(join(folder, name), X_OK) == 0)
            return join(folder, name);
    return NULL;
}

OCLAB_NORETURN static void become(const command *what, int out, int err)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpriority(PRIO_PROCESS, 0, 10); // we must get the processor to stop a fork bomb
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_MIB << 20, FILE_MIB << 20});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);

    dup2(open(what->input ? what->input : "/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    setenv("LC_ALL", "C", 1);
    unsetenv("MAKEFLAGS");
    for (size_t i = 0; i < what->environment.count; i++)
        putenv((char *)what->environment.items[i]);

    if (chdir(what->folder) == 0)
        execvp(what->argv.items[0], (char **)what->argv.items);
    fprintf(stderr, "cannot run %s: %s\n", what->argv.items[0], strerror(errno));
    _exit(CANNOT_START);
}

static const char *check_output(int out, int err)
{
    struct stat first, second;
    if (fstat(out, &first) == 0 && fstat(err, &second) == 0 &&
        first.st_size + second.st_size > OUTPUT_MIB << 20)
        return format("printed more than %d MiB", OUTPUT_MIB);
    return NULL;
}

static const char *check_limits(const command *what, double start)
{
    usage used = measure_descendants();
    if (used.processes > MOST_PROCESSES)
        return format("started more than %d processes", MOST_PROCESSES);
    if (used.resident_bytes >> 20 > MEMORY_MIB)
        return format("used more than %d MiB of memory", MEMORY_MIB);
    if (oclab_since(start) > what->seconds)
        return format("did not finish in %g seconds", what->seconds);
    return NULL;
}

// Waits for the child, without reaping it, so that its number still names its process group.
static const char *supervise(const command *what, pid_t child, int out, int err, int *status)
{
    double start = oclab_now();
    for (int tick = 1;; tick++) {
        siginfo_t end = {0};
        waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT);
        const char *problem = stop_signal ? "was interrupted" : check_output(out, err);
        if (problem)
            return problem;

        if (end.si_pid && end.si_code != CLD_EXITED)
            return format("crashed: %s", strsignal(end.si_status));
        if (end.si_pid) {
            *status = end.si_status;
            return measure_descendants().processes > 0 ? "left a process running" : NULL;
        }
        if (tick % 4 == 0 && (problem = check_limits(what, start)))
            return problem;
        usleep(3000);
    }
}

static int open_capture(void)
{
    char *path = join(scratch_folder(), "capture.XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC | O_APPEND);
    if (fd < 0)
        oclab_fail("cannot write in %s: %s", scratch, strerror(errno));
    unlink(path);
    return fd;
}

static bytes close_capture(int fd)
{
    bytes captured = read_start(format("/proc/self/fd/%d", fd), OUTPUT_MIB << 20);
    close(fd);
    return captured.data ? captured : (bytes){"", 0};
}

outcome run(const command *what)
{
    int out = open_capture(), err = open_capture();
    pid_t child = fork();
    if (child < 0)
        oclab_fail("cannot start a process: %s", strerror(errno));
    if (child == 0)
        become(what, out, err);
    setpgid(child, child);

    outcome result = {.status = -1};
    result.problem = supervise(what, child, out, err, &result.status);
    kill(-child, SIGKILL);
    kill_descendants();
    if (stop_signal)
        oclab_fail("stopped: %s", strsignal(stop_signal));

    result.out = close_capture(out);
    result.err = close_capture(err);
    return result;
}
