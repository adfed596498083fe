// Where a program on this machine asks `oclab-cluster run` for nodes: an abstract Unix socket.
#ifndef WIRE_DOOR_H
#define WIRE_DOOR_H

// Holds the socket's name.
#define LAUNCHER_VARIABLE "OCLAB_CLUSTER"

// How the launcher passes on --schedule, --report and --check-ranges.
#define SCHEDULE_VARIABLE "OCLAB_CLUSTER_SCHEDULE"
#define REPORT_VARIABLE "OCLAB_CLUSTER_REPORT"
#define CHECK_VARIABLE "OCLAB_CLUSTER_CHECK"

// Each returns a descriptor, or -1.
int door_open(const char *name);
int door_knock(const char *name);
int door_admit(int door); // only processes of our own user

#endif
