#include "nodes.h"

#include "words.h"
#include <errno.h>
#include <libgen.h>
#include <mpi.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_NODES = 1024, MAX_HOST_LENGTH = 255, MAX_THREADS = 4096, HOSTFILE_LIMIT = 1 << 20 };

static const char *local_count, *host_list, *hostfile, *threads, *wrapper;
static const char *start_timeout = "60";

const oclab_option node_options[] = {
    {"nodes", "N", "start N nodes on this machine (default: 1)", .value = &local_count,
     .letter = 'n'},
    {"hosts", "A,B", "start a node on each of these hosts", .value = &host_list},
    {"hostfile", "FILE", "start a node on each host in FILE, which has one a line",
     .value = &hostfile},
    {"threads", "N", "give each node's PoCL N threads", .value = &threads},
    {"wrap", "PROGRAM", "start each node's service through PROGRAM, with OCLAB_NODE set",
     .value = &wrapper},
    {"start-timeout", "SECONDS", "give up if the nodes take longer to start (default: 60)",
     .value = &start_timeout},
    {0},
};

// The name ends up on ssh's command line, and in a shell on the way.
static void add_host(node_plan *plan, const char *name, const char *place)
{
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@";
    size_t length = strlen(name);
    if (length == 0 || length > MAX_HOST_LENGTH || *name == '-' || strspn(name, allowed) < length)
        oclab_fail("%s: %s is not a host name", place, oclab_quote(name).text);
    if (plan->count == MAX_NODES)
        oclab_fail("%s: too many hosts: the limit is %d", place, MAX_NODES);
    plan->hosts = oclab_reserve(plan->hosts, &plan->capacity, plan->count + 1, sizeof(char *));
    plan->hosts[plan->count++] = oclab_format("%s", name);
}

// Open MPI's own files may say "slots=8" after a name. One service drives all of a host's devices,
// so such settings are skipped.
static void add_hostfile_line(node_plan *plan, char *line, const char *place)
{
    char *rest;
    line[strcspn(line, "#")] = '\0';
    const char *name = strtok_r(line, " \t", &rest);
    if (name)
        add_host(plan, name, place);
    for (const char *word; name && (word = strtok_r(NULL, " \t", &rest));)
        if (!strchr(word, '='))
            oclab_fail("%s: expected one host on the line, but %s follows it", place,
                       oclab_quote(word).text);
}

static void read_hostfile(node_plan *plan)
{
    char *text = oclab_text_load(hostfile, HOSTFILE_LIMIT), *line = text;
    for (int number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        char *place = oclab_format("%s, line %d", oclab_quote(hostfile).text, number);
        add_hostfile_line(plan, line, place);
        free(place);
        line = next;
    }
    free(text);
    if (plan->count == 0)
        oclab_fail("%s names no host", oclab_quote(hostfile).text);
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

// The full path of a program, as a shell would find it, or NULL.
static char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? realpath(name, NULL) : NULL;
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        char *path = oclab_format("%.*s/%s", length, folder, name);
        if (is_program(path))
            return path;
        free(path);
        folder += length;
    }
    return NULL;
}

static char *own_file(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *expected = oclab_format("%s/%s/%s", dirname(program), PRIVATE_FROM_BIN, name);
    char *path = realpath(expected, NULL);
    if (!path)
        oclab_fail("cannot find %s: %s", oclab_quote(expected).text, strerror(errno));
    free(expected);
    free(program);
    return path;
}

node_plan plan_nodes(void)
{
    if ((local_count != NULL) + (host_list != NULL) + (hostfile != NULL) > 1)
        oclab_fail_usage("give only one of -n, --hosts and --hostfile");

    node_plan plan = {.service = own_file("oclab-node"), .driver = own_file("liboclab-cluster.so")};
    if (hostfile) {
        read_hostfile(&plan);
    } else if (host_list) {
        char *list = oclab_format("%s", host_list);
        for (char *rest = list; rest;)
            add_host(&plan, strsep(&rest, ","), "--hosts");
        free(list);
    } else {
        long long count = local_count ? oclab_integer("-n", local_count, 1, MAX_NODES) : 1;
        while (count-- > 0)
            add_host(&plan, "localhost", "-n");
    }

    plan.seconds_to_join = (int)oclab_integer("--start-timeout", start_timeout, 1, 86400);
    if (threads)
        plan.threads = oclab_format("%lld", oclab_integer("--threads", threads, 1, MAX_THREADS));
    if (wrapper && !(plan.wrapper = find_program(wrapper)))
        oclab_fail("--wrap: there is no program %s", oclab_quote(wrapper).text);
    if (access(MPIRUN, X_OK) != 0)
        oclab_fail("cannot run %s: %s\nhint: sudo apt install openmpi-bin", MPIRUN,
                   strerror(errno));
    return plan;
}

// Users can overrule these with OMPI_MCA_ variables of their own.
static void set_mpi_defaults(void)
{
    const char *defaults[][2] = {
        {"OMPI_MCA_mpi_yield_when_idle", "0"},       // we know better when to
        {"OMPI_MCA_opal_signal", ""},                // the application keeps its crash handling
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"}, // services have nothing to save
        // Open MPI 4's one kind of window that works over TCP. Its windows in shared memory would
        // be limited to the size of /dev/shm.
        {"OMPI_MCA_osc", OMPI_MAJOR_VERSION == 4 ? "pt2pt" : "^ucx"},
        {"HWLOC_COMPONENTS", "-opencl"}, // or MPI_Init would call back into OpenCL
    };
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        setenv(defaults[i][0], defaults[i][1], false);
}

char **mpirun_command(const node_plan *plan, const char *folder)
{
    set_mpi_defaults();
    setenv("TMPDIR", folder, true); // mpiruns that share one race to make and remove their folder
    word_list command = {0};
    append(&command, MPIRUN, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", NULL);
    append(&command, "-n", "1", "--host", "localhost", "/bin/sh", "-c",
           "env -0 >\"$0\"/environment && exec cat >/dev/null", folder, NULL);

    for (size_t i = 0; i < plan->count; i++) {
        append(&command, ":", "-n", "1", "--host", plan->hosts[i], "-x", "HWLOC_COMPONENTS", "-x",
               oclab_format("OCLAB_NODE=%zu", i), NULL);
        if (plan->threads) // PoCL 3 reads the first, and later ones the second
            append(&command, "-x", oclab_format("POCL_MAX_PTHREAD_COUNT=%s", plan->threads), "-x",
                   oclab_format("POCL_CPU_MAX_CU_COUNT=%s", plan->threads), NULL);
        if (plan->wrapper)
            append(&command, plan->wrapper, NULL);
        append(&command, plan->service, NULL);
    }
    return command.words;
}
