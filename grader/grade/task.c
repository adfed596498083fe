#include "task.h"

#include "draw.h"
#include "process.h"
#include "show.h"

static const double default_seconds = 30, reference_seconds = 300;

static list lines_of(const char *path)
{
    list lines = {0};
    char *rest = is_file(path) ? keep(oclab_text_load(path, 1 << 20)) : NULL;
    for (char *line; (line = strsep(&rest, "\r\n"));)
        if (*line)
            push(&lines, line);
    return lines;
}

list case_arguments(const char *folder)
{
    return lines_of(join(folder, "args"));
}

static void load_parts(task *loaded, json_t *parts, const char *path)
{
    loaded->part_count = json_array_size(parts);
    loaded->parts = keep(oclab_allocate(loaded->part_count, sizeof(part)));
    if (loaded->part_count == 0)
        oclab_fail("%s: \"parts\" must be a list of at least one part", path);
    for (size_t i = 0; i < loaded->part_count; i++) {
        part *next = &loaded->parts[i];
        const char *kind = NULL;
        unpack(json_array_get(parts, i), path, "{s:s, s:F, s?s}", "name", &next->name, "marks",
               &next->marks, "for", &kind);
        next->kind = (part_kind)oclab_choose(
            format("%s: \"for\"", path), kind,
            (const char *[]){"cases", "host", "clean-build", "person", NULL});
    }
}

static const part *find_part(const task *loaded, const char *name, const char *path)
{
    for (const part *next = loaded->parts; next < loaded->parts + loaded->part_count; next++)
        if (name ? strcmp(next->name, name) == 0 && next->kind <= FOR_HOST
                 : next->kind == FOR_CASES)
            return next;
    oclab_fail("%s: task.json has no part %s that is marked by cases", path,
               name ? name : "at all");
}

// Fills in what a case without a `stdout` expects, from a run of the reference program.
static void record_reference(const task *loaded, const test_case *drawn)
{
    if (!loaded->reference)
        oclab_fail("the case %s has no stdout, and task.json names no reference", drawn->name);
    const char *given = join(drawn->folder, "given"), *input = join(drawn->folder, "stdin");
    command what = {.folder = join(drawn->folder, "expected"), .seconds = reference_seconds};
    what.input = is_file(input) ? input : NULL;
    push(&what.argv, loaded->reference);
    list arguments = case_arguments(drawn->folder);
    for (size_t i = 0; i < arguments.count; i++)
        push(&what.argv, arguments.items[i]);

    make_folder(what.folder);
    copy_folder(given, what.folder);
    outcome result = run(&what);
    if (result.problem || result.status != 0)
        oclab_fail("the reference program failed on the case %s: %s%s", drawn->name,
                   result.problem ? result.problem : "", excerpt(result.err, 5));

    list inputs = files_under(given);
    for (size_t i = 0; i < inputs.count; i++)
        remove(join(what.folder, inputs.items[i]));
    write_file(join(drawn->folder, "stdout"), result.out);
    write_file(join(drawn->folder, "stderr"), result.err);
}

static test_case load_case(const task *loaded, const char *source, uint64_t seed)
{
    const char *path = join(source, "case.json"), *part_name = NULL, *audience = NULL;
    test_case next = {.name = base_name(source), .weight = 1, .seconds = default_seconds};
    json_t *random = NULL;
    int simulate = 0;
    unpack(load_settings(path, true), path, "{s?s, s?s, s?F, s?F, s?b, s?s, s?s, s?o}", "part",
           &part_name, "only", &audience, "weight", &next.weight, "seconds", &next.seconds,
           "simulate", &simulate, "source", &next.source_rule, "advice", &next.advice, "random",
           &random);
    if (random)
        unpack(random, path, "{s:s, s:i, s:i, s:i, s:i, s?s}", "line", &next.random.line, "count",
               &next.random.count, "min", &next.random.min, "max", &next.random.max, "runs",
               &next.random.runs, "option", &next.random.option);
    if (next.weight <= 0 || next.seconds <= 0 || (random && next.random.runs < 2))
        oclab_fail("%s: the weight and seconds must be above 0, and the runs above 1", path);
    if (random && (next.random.count < 1 || next.random.count > 1000))
        oclab_fail("%s: the count must be from 1 to 1000", path);
    if (next.random.option && !loaded->reference)
        oclab_fail("%s: \"option\" needs a reference in task.json", path);
    next.simulate = simulate;
    next.part = find_part(loaded, part_name, path);
    next.audience = (case_audience)oclab_choose(format("%s: \"only\"", path), audience,
                                                (const char *[]){"any", "kernel", "program", NULL});

    next.folder = format("%s/cases/%s", scratch_folder(), next.name);
    make_folder(next.folder);
    copy_folder(source, next.folder);
    bool compares_output = !random && !next.simulate && !next.source_rule;
    if (!is_file(join(source, "stdout"))) {
        draw_inputs(next.folder, seed);
        if (compares_output)
            record_reference(loaded, &next);
    }
    return next;
}

static const char *find_reference(const char *folder, const char *name)
{
    if (!name)
        return NULL;
    if (strchr(name, '/'))
        return absolute(name[0] == '/' ? name : join(folder, name));
    char *self = absolute("/proc/self/exe");
    return absolute(format("%.*s%s", (int)(base_name(self) - self), self, name));
}

OCLAB_NORETURN static void fail_unknown(const char *cases_folder, const char *name)
{
    list folders = entries(cases_folder);
    const char *known = "";
    for (size_t i = 0; i < folders.count; i++)
        if (is_file(format("%s/%s/task.json", cases_folder, folders.items[i])))
            known = format("%s %s", known, folders.items[i]);
    oclab_fail("there is no task %s. The tasks are:%s", oclab_quote(name).text, known);
}

task load_task(const char *cases_folder, const char *name, uint64_t seed)
{
    const char *folder = join(cases_folder, name), *path = join(folder, "task.json");
    if (strchr(name, '/') || !is_file(path))
        fail_unknown(cases_folder, name);

    task loaded = {.name = name, .masks = lines_of(join(folder, "masks"))};
    json_t *parts, *free_text = NULL;
    int is_opencl = 0, checks_stderr = 0;
    unpack(load_settings(path, false), path, "{s:o, s?s, s?b, s?b, s?o}", "parts", &parts,
           "reference", &loaded.reference, "opencl", &is_opencl, "stderr", &checks_stderr, "free",
           &free_text);
    loaded.is_opencl = is_opencl;
    loaded.checks_stderr = checks_stderr;
    loaded.reference = find_reference(folder, loaded.reference);
    load_parts(&loaded, parts, path);
    for (size_t i = 0; i < json_array_size(free_text); i++) {
        const char *pattern;
        unpack(json_array_get(free_text, i), path, "s", &pattern);
        push(&loaded.free_text, pattern);
    }

    list names = entries(folder);
    loaded.cases = keep(oclab_allocate(names.count, sizeof(test_case)));
    for (size_t i = 0; i < names.count; i++)
        if (is_folder(join(folder, names.items[i])))
            loaded.cases[loaded.case_count++] =
                load_case(&loaded, join(folder, names.items[i]), seed);
    if (loaded.case_count == 0)
        oclab_fail("%s has no case folders", folder);
    return loaded;
}
