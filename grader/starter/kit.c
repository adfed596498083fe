#include "kit.h"

#include "edit.h"

static void add(kit *files, const char *name, const char *text)
{
    push(&files->names, name);
    push(&files->texts, text);
}

static void add_folder(kit *files, const char *folder, const char *prefix)
{
    list names = files_under(folder);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], "kit.json") != 0)
            add(files, format("%s%s", prefix, names.items[i]),
                read_file(join(folder, names.items[i])).data);
}

// A kit has its own copy of the library, which knows no solution.
static void add_library(kit *files, bool with_opencl)
{
    add_folder(files, source_path("common/include"), "oclab/include/");
    add_folder(files, source_path("common/base"), "oclab/base/");
    add(files, "oclab/LICENSE", read_file(source_path("LICENSE")).data);
    if (!with_opencl)
        return;
    add_folder(files, source_path("common/opencl"), "oclab/opencl/");
    add(files, "oclab/OclabKernels.cmake", read_file(source_path("cmake/OclabKernels.cmake")).data);
    add(files, "oclab/OclabEmbed.cmake", read_file(source_path("cmake/OclabEmbed.cmake")).data);
}

OCLAB_NORETURN static void fail_unknown(const char *task)
{
    list folders = entries(source_path("data/kits"));
    const char *known = "";
    for (size_t i = 0; i < folders.count; i++)
        if (is_folder(join(source_path("data/kits"), folders.items[i])))
            known = format("%s %s", known, folders.items[i]);
    oclab_fail("there is no kit for %s. The kits are:%s", oclab_quote(task).text, known);
}

kit derive_kit(const char *task, bool solved)
{
    const char *folder = join(source_path("data/kits"), task), *recipe = join(folder, "kit.json");
    if (strchr(task, '/') || !is_file(recipe))
        fail_unknown(task);

    kit files = {0};
    json_t *sources;
    int with_opencl = 0;
    unpack(load_settings(recipe, false), recipe, "{s:o, s?b, s?o}", "files", &sources, "opencl",
           &with_opencl, "bugs", &files.bugs);
    add_folder(&files, folder, "");
    add_library(&files, with_opencl);

    for (size_t i = 0; i < json_array_size(sources); i++) {
        const char *source, *name = NULL;
        json_t *adapt = NULL, *hide = NULL;
        unpack(json_array_get(sources, i), recipe, "{s:s, s?s, s?o, s?o}", "source", &source,
               "name", &name, "adapt", &adapt, "hide", &hide);
        const char *text = apply_edits(source, read_file(source_path(source)).data, adapt);
        for (const char *mark; (mark = strstr(text, "@TASK@"));)
            text = format("%.*s%s%s", (int)(mark - text), text, task, mark + strlen("@TASK@"));
        add(&files, name ? name : base_name(source),
            solved ? text : apply_edits(source, text, hide));
    }
    return files;
}

typedef struct {
    const char *file, *right, *wrong;
    const char **text;
    const char *place;
} change;

static change find_change(const kit *files, json_t *entry)
{
    change found;
    unpack(entry, "a bug", "{s:s, s:s, s:s}", "file", &found.file, "right", &found.right, "wrong",
           &found.wrong);
    for (size_t i = 0; i < files->names.count; i++) {
        if (strcmp(files->names.items[i], found.file) == 0) {
            found.text = &files->texts.items[i];
            found.place = find_once(found.file, *found.text, found.right);
            return found;
        }
    }
    oclab_fail("a bug is in %s, which the kit does not have", found.file);
}

void plant_bugs(kit *files, int which)
{
    for (size_t i = 0; i < json_array_size(files->bugs); i++) {
        json_t *changes = json_object_get(json_array_get(files->bugs, i), "changes");
        for (size_t j = 0;
             j < json_array_size(changes) && (which == ALL_BUGS || which == (int)i + 1); j++) {
            change next = find_change(files, json_array_get(changes, j));
            *next.text = format("%.*s%s%s", (int)(next.place - *next.text), *next.text, next.wrong,
                                next.place + strlen(next.right));
        }
    }
}

// A bug changes one line, so the line numbers are those of the student's kit.
static void print_change(change found)
{
    int line = 1;
    const char *start = *found.text;
    for (const char *next = start; next < found.place; next++) {
        line += *next == '\n';
        start = *next == '\n' ? next + 1 : start;
    }
    start += strspn(start, " ");
    int before = start < found.place ? (int)(found.place - start) : 0;
    const char *rest = found.place + strlen(found.right);
    int after = (int)strcspn(rest, "\n");
    printf("Line:    %s:%d\n", found.file, line);
    printf("Before:  %.*s%s%.*s\n", before, start, found.wrong, after, rest);
    printf("After:   %.*s%s%.*s\n", before, start, found.right, after, rest);
}

void print_answers(const kit *files)
{
    for (size_t i = 0; i < json_array_size(files->bugs); i++) {
        const char *symptom, *reason;
        json_t *changes;
        unpack(json_array_get(files->bugs, i), "a bug", "{s:s, s:s, s:o}", "symptom", &symptom,
               "reason", &reason, "changes", &changes);
        printf("%sBug %zu\nSymptom: %s\n", i > 0 ? "\n" : "", i + 1, symptom);
        for (size_t j = 0; j < json_array_size(changes); j++)
            print_change(find_change(files, json_array_get(changes, j)));
        printf("Reason:  %s\n", reason);
    }
}
