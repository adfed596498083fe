// File names. Each function that returns a string returns a new one.
#ifndef OCLAB_PATH_H
#define OCLAB_PATH_H

#include <stdbool.h>
#include <sys/stat.h>

// The path of `name` in the folder that holds `path`.
char *oclab_path_beside(const char *path, const char *name);

// Where a chain of symbolic links ends, even if no file is there yet.
char *oclab_path_follow(const char *path);

static inline bool oclab_same_inode(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

#endif
