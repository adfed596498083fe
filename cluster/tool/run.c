// The program is an ordinary child of ours, so its streams, its folder and its exit status need no
// forwarding.
#include "run.h"

#include "door.h"
#include "job.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const node_plan *plan;
    char *folder;
    int door, signals, lifeline[2];
    pid_t program;
    int program_status, jobs_started;
    bool job_failed;
} launcher;

// The ICD loader reads the folder's .icd files.
static char *make_folder(const node_plan *plan)
{
    const char *base = getenv("TMPDIR");
    char *pattern = oclab_format("%s/oclab-cluster.XXXXXX", base && *base ? base : "/tmp");
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        oclab_fail("cannot make %s: %s", oclab_quote(pattern).text, strerror(errno));
    free(pattern);

    char *path = oclab_format("%s/oclab.icd", folder);
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "%s\n", plan->driver) < 0 || fclose(file) != 0)
        oclab_fail("cannot write %s: %s", oclab_quote(path).text, strerror(errno));
    free(path);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static pid_t fork_or_fail(void)
{
    pid_t pid = fork();
    if (pid < 0)
        oclab_fail("cannot start a process: %s", strerror(errno));
    return pid;
}

static void start_job(launcher *self)
{
    int application = door_admit(self->door);
    if (application < 0)
        return;
    self->jobs_started++;
    if (fork_or_fail() == 0) {
        close(self->door);
        close(self->lifeline[1]);
        char *folder = oclab_format("%s/%d", self->folder, self->jobs_started);
        _exit(!run_job(self->plan, application, self->lifeline[0], folder));
    }
    close(application);
}

// Returns false when no child was there to collect.
static bool collect_child(launcher *self, int options)
{
    int status;
    pid_t pid = waitpid(-1, &status, options);
    if (pid > 0 && pid == self->program) {
        self->program = 0;
        self->program_status = status;
    } else if (pid > 0) {
        self->job_failed |= status != 0;
    }
    return pid > 0;
}

static void handle_signal(launcher *self)
{
    struct signalfd_siginfo received;
    if (read(self->signals, &received, sizeof received) != sizeof received)
        return;
    if (received.ssi_signo == SIGCHLD)
        while (collect_child(self, WNOHANG))
            continue;
    else if (received.ssi_code != SI_KERNEL) // a terminal has sent it to the program already
        kill(self->program, (int)received.ssi_signo);
}

static void serve(launcher *self)
{
    // A pipe to or from the program must see its end, not ours.
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);

    while (self->program) {
        struct pollfd watched[] = {{self->door, POLLIN, 0}, {self->signals, POLLIN, 0}};
        poll(watched, 2, -1);
        if (watched[0].revents)
            start_job(self);
        if (watched[1].revents)
            handle_signal(self);
    }
    close(self->door);
    close(self->lifeline[1]);
    while (collect_child(self, 0))
        continue;
}

OCLAB_NORETURN static void exit_as_program(const launcher *self)
{
    int status = self->program_status;
    if (self->job_failed)
        exit(EXIT_FAILURE);
    if (WIFSIGNALED(status)) {
        sigset_t fatal;
        sigemptyset(&fatal);
        sigaddset(&fatal, WTERMSIG(status));
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // ours would replace the program's
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &fatal, NULL);
        raise(WTERMSIG(status));
    }
    exit(WEXITSTATUS(status));
}

void run_on_cluster(const node_plan *plan, void (*program)(char **arguments), char **arguments)
{
    sigset_t handled, before;
    sigemptyset(&handled);
    const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&handled, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &handled, &before);

    char *name = oclab_format("oclab-cluster-%016" PRIx64, oclab_fresh_seed());
    launcher self = {plan, .door = door_open(name), .signals = signalfd(-1, &handled, SFD_CLOEXEC)};
    if (self.door < 0 || self.signals < 0 || pipe2(self.lifeline, O_CLOEXEC) != 0)
        oclab_fail("cannot prepare for the program: %s", strerror(errno));
    self.folder = make_folder(plan);

    self.program = fork_or_fail();
    if (self.program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigprocmask(SIG_SETMASK, &before, NULL);
        setenv(LAUNCHER_VARIABLE, name, true);
        setenv("OCL_ICD_VENDORS", self.folder, true);
        unsetenv("OCL_ICD_FILENAMES");
        program(arguments);
        exit(EXIT_SUCCESS);
    }
    serve(&self);
    nftw(self.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    exit_as_program(&self);
}
