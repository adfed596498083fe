#ifndef TOOL_RUN_H
#define TOOL_RUN_H

#include "nodes.h"

// Calls `program` in a child process whose only OpenCL platform is the cluster, and exits as that
// process did. Each process under it that uses OpenCL gets nodes of its own.
OCLAB_NORETURN void run_on_cluster(const node_plan *plan, void (*program)(char **arguments),
                                   char **arguments);

#endif
