#include "terminal.h"

#include <stdio.h>

static int shown_width; // guarded by stderr's lock

void oclab_status_show(const char *text)
{
    flockfile(stderr);
    // Spaces cover a longer line, so even a terminal without escape codes shows it right.
    shown_width = fprintf(stderr, "\r%-*s", shown_width, text) - 1;
    funlockfile(stderr);
}

void oclab_status_erase(void)
{
    flockfile(stderr);
    if (shown_width > 0)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
    funlockfile(stderr);
}
