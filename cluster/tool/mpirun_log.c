#include "mpirun_log.h"

#include <regex.h>
#include <string.h>

enum { FOUND_CAPACITY = 256, FRAME_WIDTH = 74 };

// Open MPI's wording for a process that died, for one that exited, and for a host that vanished.
#define KILLED_RANK "noticed that process rank ([0-9]+) "
#define EXITED_RANK "Process name: [^,]*[,@][0-9]+]?,([0-9]+)]"
#define VANISHED_RANK "due to process rank ([0-9]+) "
#define LOST_HOST "Remote daemon: .* on node ([^ \n]+)"

static void end_line(mpirun_log *log)
{
    const char *line = log->line.bytes;
    size_t size = log->line.size;
    bool is_frame = size == FRAME_WIDTH + 1 && strspn(line, "-") == FRAME_WIDTH;
    if (is_frame)
        log->is_in_report = !log->is_in_report;
    else if (log->is_in_report || (log->is_winding_down && *line == '['))
        put_bytes(&log->reports, line, size);
    else
        fwrite(line, 1, size, stderr);
    log->line.size = 0;
}

void log_add(mpirun_log *log, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        put_bytes(&log->line, &text[i], text[i] != '\0');
        if (text[i] == '\n')
            end_line(log);
    }
}

static const char *reports_of(mpirun_log *log)
{
    put_bytes(&log->reports, "", 1);
    log->reports.size--;
    return log->reports.bytes;
}

// Copies the pattern's one group to `found`.
static bool find(mpirun_log *log, const char *pattern, char found[FOUND_CAPACITY])
{
    const char *text = reports_of(log);
    regex_t compiled;
    regmatch_t match[2];
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return false;
    bool matched = regexec(&compiled, text, 2, match, 0) == 0;
    regfree(&compiled);
    if (matched)
        snprintf(found, FOUND_CAPACITY, "%.*s", (int)(match[1].rm_eo - match[1].rm_so),
                 text + match[1].rm_so);
    return matched;
}

// Rank 0 is the application, so it also stands for "none".
static size_t blamed_rank(mpirun_log *log)
{
    char rank[FOUND_CAPACITY] = "0";
    (void)(find(log, KILLED_RANK, rank) || find(log, EXITED_RANK, rank) ||
           find(log, VANISHED_RANK, rank));
    return strtoul(rank, NULL, 10);
}

bool log_blames_a_node(mpirun_log *log)
{
    char host[FOUND_CAPACITY];
    return blamed_rank(log) > 0 || find(log, LOST_HOST, host);
}

void log_explain(mpirun_log *log, const node_plan *plan)
{
    char detail[FOUND_CAPACITY];
    size_t rank = blamed_rank(log);
    if (rank > 0 && rank <= plan->count) {
        bool is_known = find(log, "exited on (signal [^.]*)", detail);
        oclab_note("lost node %zu (%s): its service ended%s%s", rank - 1, plan->hosts[rank - 1],
                   is_known ? " on " : "", is_known ? detail : "");
    } else if (find(log, LOST_HOST, detail)) {
        oclab_note("lost the node on %s: the host no longer answers", detail);
    } else {
        fputs(reports_of(log), stderr);
        oclab_note("mpirun failed\nhint: each host needs Open MPI, ssh without a password, and %s",
                   plan->service);
    }
}
