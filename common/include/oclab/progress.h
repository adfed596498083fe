// A progress line on stderr, shown only on a terminal and only once work has taken a second.
// A sleeping thread draws it, so the work itself pays nothing. There is one line at a time.
#ifndef OCLAB_PROGRESS_H
#define OCLAB_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

bool oclab_progress_visible(void);

// For work that reports with oclab_progress_add(). A total of 0 means unknown.
void oclab_progress_start(const char *label, uint64_t total);

// For a timed loop, which must not stop to report: shows the share of the expected time.
void oclab_progress_start_timed(const char *label, double expected_seconds);

// Any thread may call it.
void oclab_progress_add(uint64_t amount);

// Erases the line.
void oclab_progress_stop(void);

#endif
