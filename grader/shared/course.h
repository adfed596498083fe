// What oclab-grade and oclab-starter share: strings, folders and JSON settings.
#ifndef COURSE_H
#define COURSE_H

#include <jansson.h>
#include <oclab/base.h>
#include <string.h>
#include <sys/stat.h>

// ---- pool.c: everything returned below lives in one pool, and is never freed by itself.

void *keep(void *allocation);
__attribute__((returns_nonnull)) OCLAB_PRINTF char *format(const char *layout, ...);

// Frees all that was kept since the mark.
size_t pool_mark(void);
void pool_release(size_t mark);

// May hold NULs, and has one more after the end.
typedef struct {
    char *data;
    size_t size;
} bytes;

// Ends with NULL, so it can be an argv.
typedef struct {
    const char **items;
    size_t count, capacity;
} list;

void push(list *to, const char *item);
bool ends_with(const char *text, const char *ending);

// ---- folder.c

char *join(const char *folder, const char *name);
const char *base_name(const char *path);
bool is_file(const char *path);
bool is_folder(const char *path);
char *absolute(const char *path);

// The names in a folder, sorted, without the hidden ones. Empty if it can't be read.
list entries(const char *folder);

// The regular files under a folder, relative to it. It doesn't follow symbolic links.
list files_under(const char *folder);

// At most `limit` bytes. The data is NULL if there is no such regular file.
bytes read_start(const char *path, size_t limit);
bytes read_file(const char *path);

// These make the folders on the way.
void make_folder(const char *path);
void write_file(const char *path, bytes content);
void write_text(const char *path, const char *text);
void copy_file(const char *from, const char *to);
void copy_folder(const char *from, const char *to);

void remove_folder(const char *path);

// A path in the project's sources, in a build tree or an installation.
char *source_path(const char *relative);

// ---- settings.c

// An empty object if the file is optional and absent. It is never freed.
json_t *load_settings(const char *path, bool optional);

// Unpacks an object as json_unpack() does, and fails on a wrong type or an unknown key.
void unpack(json_t *object, const char *path, const char *layout, ...);

#endif
