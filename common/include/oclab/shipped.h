#ifndef OCLAB_SHIPPED_H
#define OCLAB_SHIPPED_H

// The path of something in share/oclab, in the running program's build tree or installation, as a
// new string. NULL if it isn't there.
char *oclab_shipped_path(const char *name);

#endif
