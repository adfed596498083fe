#ifndef OCLAB_TIMELINE_ROW_H
#define OCLAB_TIMELINE_ROW_H

#include <oclab/timeline.h>

typedef struct oclab_timeline_row {
    char *text;
    bool is_heading;
    oclab_bar *bars;
    size_t count, capacity;
} timeline_row;

// When the last bar ends. Never zero.
double oclab_timeline_end(const oclab_timeline *timeline);

#endif
