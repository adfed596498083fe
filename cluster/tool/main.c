#include "run.h"
#include "survey.h"

#include "door.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char *schedule;
static bool reports, checks_ranges;

static const oclab_option distributed_options[] = {
    {"schedule", "NAME",
     "how to split distributed kernels: adaptive (the default), static or dynamic",
     .value = &schedule},
    {"report", NULL, "say on stderr who ran what of each distributed kernel", .flag = &reports},
    {"check-ranges", NULL, "fail a distributed kernel that goes outside its declared ranges",
     .flag = &checks_ranges},
    {0},
};

static const oclab_program program = {
    .name = "oclab-cluster",
    .operands = "run -- PROGRAM [ARGUMENT...] | info | bench",
    .min_operands = 1,
    .max_operands = OCLAB_ANY_NUMBER,
    .summary = "run an OpenCL program on the devices of other machines",
    .description =
        "run starts PROGRAM here, unchanged, with one OpenCL platform that has the devices of all "
        "the nodes. It keeps its stdin, stdout, working directory and exit status.\n\n"
        "info lists the nodes and their devices. bench measures each device's latency, bandwidth "
        "and compute rate.\n\n"
        "Other hosts need Open MPI, an OpenCL driver, ssh without a password, and oclab at the "
        "same path as here. MPI trusts its network: nothing is encrypted or authenticated.",
    .example = "oclab-cluster run -n 2 -- task1a --device 1 3\n"
               "oclab-cluster info --hosts alpha,beta",
    .exit_status = "That of PROGRAM; 1 if a node fails or is lost, 2 for wrong usage, and 126 or "
                   "127 if PROGRAM cannot be run or found.",
    .options = {node_options, distributed_options},
};

static void execute(char **command)
{
    execvp(command[0], command);
    oclab_failure_status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    oclab_fail("cannot run %s: %s", oclab_quote(command[0]).text, strerror(errno));
}

static void tell_driver(void)
{
    oclab_choose("--schedule", schedule, (const char *[]){"adaptive", "static", "dynamic", NULL});
    if (schedule)
        setenv(SCHEDULE_VARIABLE, schedule, true);
    if (reports)
        setenv(REPORT_VARIABLE, "1", true);
    if (checks_ranges)
        setenv(CHECK_VARIABLE, "1", true);
}

int main(int argc, char **argv)
{
    char **operands = oclab_parse(&program, argc, argv);
    void (*const actions[])(char **) = {execute, print_directory, print_speeds};
    int chosen =
        oclab_choose("the command", operands[0], (const char *[]){"run", "info", "bench", NULL});
    if (actions[chosen] == execute && !operands[1])
        oclab_fail_usage("run needs a program");
    if (actions[chosen] != execute && operands[1])
        oclab_fail_usage("extra operand %s", oclab_quote(operands[1]).text);

    if (getenv(LAUNCHER_VARIABLE))
        oclab_fail("this is inside `oclab-cluster run` already, where clinfo lists the devices");

    tell_driver();
    node_plan plan = plan_nodes();
    run_on_cluster(&plan, actions[chosen], operands + 1);
}
