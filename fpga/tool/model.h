// A design running in Verilator, clock by clock.
#ifndef TOOL_MODEL_H
#define TOOL_MODEL_H

#include "arguments/data.h"
#include "design.h"

typedef struct model model;

// Builds the work folder's design.v. `waveform` may be NULL. A long run is worth a slower build.
model *model_build(const design *circuit, const char *waveform, bool runs_long);

typedef struct {
    size_t cycles, latency; // from the first beat in, to the last and to the first beat out
} launch_time;

// Streams the work-items through, and writes their results into the arguments. At each clock, each
// side holds back with a chance of `stall_percent`. Fails if the design breaks AXI4-Stream's rules.
launch_time model_launch(model *built, argument *arguments, size_t items, int stall_percent,
                         oclab_random *random);

void model_close(model *built);

#endif
