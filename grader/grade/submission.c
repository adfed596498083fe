#include "submission.h"

#include "process.h"
#include "show.h"
#include <errno.h>
#include <unistd.h>

enum { MOST_FILES = 2000, MOST_MIB = 64 };

bool is_c_source(const char *name)
{
    return ends_with(name, ".c");
}

bool is_cpp_source(const char *name)
{
    return ends_with(name, ".cpp") || ends_with(name, ".cc") || ends_with(name, ".cxx");
}

bool is_compiled(const char *path)
{
    bytes start = read_start(path, 4);
    return start.size == 4 && memcmp(start.data, "\177ELF", 4) == 0;
}

// What an earlier build left could hide a source that no longer compiles.
static bool is_build_product(const char *folder, const char *name)
{
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        if (is_file(format("%s/%.*s/CMakeCache.txt", folder, (int)(slash - name), name)))
            return true;
    return strcmp(name, "CMakeCache.txt") == 0 || strstr(name, "CMakeFiles/") ||
           ends_with(name, ".o") || is_compiled(join(folder, name));
}

static const char *copy_sources(const char *from, const list *names, const char *to)
{
    long long total = 0;
    for (size_t i = 0, copied = 0; i < names->count; i++) {
        const char *path = join(from, names->items[i]);
        if (is_build_product(from, names->items[i]))
            continue;
        struct stat status;
        if (stat(path, &status) != 0 || access(path, R_OK) != 0)
            return format("%s cannot be read", visible_name(names->items[i]));
        if ((total += status.st_size) > MOST_MIB << 20 || ++copied > MOST_FILES)
            return format("it is too large: the limit is %d files and %d MiB", MOST_FILES,
                          MOST_MIB);
        copy_file(path, join(to, names->items[i]));
    }
    return NULL;
}

// If there is no host code: the .cl file named after the task, or else the only one.
static const char *find_lone_kernel(const task *assignment, const list *names)
{
    const char *named = NULL, *any = NULL;
    int kernels = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (is_c_source(name) || is_cpp_source(name))
            return NULL;
        if (strcmp(base_name(name), format("%s.cl", assignment->name)) == 0)
            named = name;
        if (ends_with(name, ".cl") && kernels++ == 0)
            any = name;
    }
    return named || kernels > 1 ? named : any;
}

static void use_lone_kernel(const task *assignment, submission *work, const char *name)
{
    work->is_lone_kernel = true;
    if (!assignment->is_opencl || !assignment->reference) {
        work->failure = format("%s needs a whole program, not a lone kernel", assignment->name);
        return;
    }
    push(&work->command, assignment->reference);
    push(&work->command, format("--kernel=./%s", name));
}

submission prepare_submission(const task *assignment, const char *path)
{
    submission work = {.home = join(scratch_folder(), "submission")};
    remove_folder(work.home);
    make_folder(work.home);

    // An unpacked zip often wraps everything in one more folder.
    for (list inside; (inside = entries(path)).count == 1;) {
        struct stat status;
        if (lstat(join(path, inside.items[0]), &status) != 0 || !S_ISDIR(status.st_mode))
            break;
        path = join(path, inside.items[0]);
    }

    list names = {0};
    if (access(path, R_OK) != 0) {
        work.failure = format("it cannot be read: %s", strerror(errno));
        return work;
    }
    if (is_folder(path)) {
        names = files_under(path);
    } else if (ends_with(path, ".cl") || is_c_source(path) || is_cpp_source(path)) {
        push(&names, base_name(path));
        path = format("%.*s.", (int)(base_name(path) - path), path);
    } else if (is_file(path) && access(path, X_OK) == 0) {
        push(&work.command, absolute(path));
        return work;
    } else {
        work.failure = "it is not an executable, a source folder or a .cl file";
        return work;
    }

    work.folder = join(work.home, "source");
    make_folder(work.folder);
    if ((work.failure = copy_sources(path, &names, work.folder)))
        return work;
    names = files_under(work.folder);
    const char *kernel = find_lone_kernel(assignment, &names);
    if (kernel)
        use_lone_kernel(assignment, &work, kernel);
    else
        build_submission(assignment, &work);
    return work;
}
