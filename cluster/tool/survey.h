// `info` and `bench`. Both are ordinary OpenCL programs that use the cluster's extension.
#ifndef TOOL_SURVEY_H
#define TOOL_SURVEY_H

void print_directory(char **arguments);
void print_speeds(char **arguments);

#endif
