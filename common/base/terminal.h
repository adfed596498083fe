// The one line of a terminal that progress redraws and messages must erase first.
#ifndef OCLAB_TERMINAL_H
#define OCLAB_TERMINAL_H

void oclab_status_show(const char *text);
void oclab_status_erase(void);

#endif
