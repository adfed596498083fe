// What mpirun prints. The services' own messages go on to stderr. mpirun's reports, which it frames
// with dashes, are held back: most only say that the job ended early, which is no news.
#ifndef TOOL_MPIRUN_LOG_H
#define TOOL_MPIRUN_LOG_H

#include "message.h"
#include "nodes.h"

// Start it as {0}.
typedef struct {
    message line, reports;
    bool is_in_report;
    bool is_winding_down; // so MPI's complaints about closed connections are no news either
} mpirun_log;

void log_add(mpirun_log *log, const char *text, size_t size);

bool log_blames_a_node(mpirun_log *log);

// Says on stderr why the job failed, in one line if the reports name the node.
void log_explain(mpirun_log *log, const node_plan *plan);

#endif
