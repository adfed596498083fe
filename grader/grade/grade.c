#include "grade.h"

#include "report.h"
#include "show.h"
#include <math.h>

static const char *const status_names[] = {"passed", "failed", "skipped"};

static const char *describe_input(const test_case *current)
{
    const char *shown = "";
    list arguments = case_arguments(current->folder);
    for (size_t i = 0; i < arguments.count; i++)
        shown = format("%s %s", i ? shown : "arguments:", shell_word(arguments.items[i]));

    list files = files_under(current->folder);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        if (strcmp(name, "stdin") != 0 && strncmp(name, "given/", 6) != 0)
            continue;
        bytes content = read_file(join(current->folder, name));
        shown = format("%s%s%s (%zu bytes):%s", shown, *shown ? "\n" : "",
                       visible_name(base_name(name)), content.size,
                       excerpt(content, name[0] == 's' ? 12 : 3));
    }
    return shown;
}

static const char *reproduction(const trial *now, const char *path)
{
    const grading_options *options = now->options;
    return format("oclab-grade --seed %lld%s%s%s --case %s --keep kept -- %s %s", options->seed,
                  options->strict ? " --strict" : "", options->cases_folder ? " --cases " : "",
                  options->cases_folder ? shell_word(options->cases_folder) : "",
                  shell_word(now->current->name), shell_word(now->assignment->name),
                  shell_word(path));
}

static json_t *add_check(json_t *checks, const char *name, const part *owner, double weight,
                         verdict result)
{
    json_t *check = json_pack("{s:s, s:s, s:f, s:s, s:s}", "name", visible_name(name), "part",
                              owner->name, "weight", weight, "status", status_names[result.status],
                              "message", result.message ? result.message : "");
    if (!check)
        oclab_fail("cannot report on the case %s", oclab_quote(name).text);
    json_array_append_new(checks, check);
    return check;
}

static bool applies(const trial *now)
{
    const test_case *current = now->current;
    if (now->options->only_case && strcmp(now->options->only_case, current->name) != 0)
        return false;
    if (now->work->is_lone_kernel)
        return current->audience != ONLY_PROGRAM && current->part->kind != FOR_HOST;
    return current->audience != ONLY_KERNEL;
}

static void run_case(const trial *now, const char *path, json_t *checks)
{
    verdict result = check_case(now);
    if (now->options->keep_folder) {
        const char *kept = join(now->options->keep_folder, now->current->name);
        copy_folder(now->current->folder, join(kept, "case"));
        copy_folder(join(now->work->home, "run"), join(kept, "run"));
    }
    if (result.status == FAILED && now->current->advice)
        result.message = format("%s\n%s", result.message, now->current->advice);

    json_t *check =
        add_check(checks, now->current->name, now->current->part, now->current->weight, result);
    if (result.status == FAILED) {
        json_object_set_new(check, "input", json_string(describe_input(now->current)));
        json_object_set_new(check, "reproduce", json_string(reproduction(now, path)));
    }
}

static void run_checks(trial *now, const char *path, json_t *checks)
{
    const task *assignment = now->assignment;
    const char *only = now->options->only_case;
    for (size_t i = 0; i < assignment->part_count && (!only || !strcmp(only, "no-warnings")); i++) {
        const char *warnings = now->work->warnings;
        verdict result = failed_if(warnings ? format("the compiler warned:%s", warnings) : NULL);
        if (!now->work->was_built)
            result = (verdict){SKIPPED, "there was nothing to build"};
        if (assignment->parts[i].kind == FOR_CLEAN_BUILD)
            add_check(checks, "no-warnings", &assignment->parts[i], 1, result);
    }
    for (size_t i = 0; i < assignment->case_count; i++) {
        now->current = &assignment->cases[i];
        if (applies(now))
            run_case(now, path, checks);
        oclab_progress_add(1);
    }
}

// The check's weight if it counts towards the part, and else 0.
static double weight_in(const part *owner, const json_t *check)
{
    bool counts = strcmp(text_of(check, "part"), owner->name) == 0 && !has_status(check, "skipped");
    return counts ? number_of(check, "weight") : 0;
}

// Shares the part's marks between its checks by weight. Returns the part's entry in the report.
static json_t *mark_part(const part *owner, const submission *work, json_t *checks)
{
    double total = 0, passed = 0;
    size_t i;
    json_t *check;
    json_array_foreach (checks, i, check) {
        total += weight_in(owner, check);
        passed += has_status(check, "passed") ? weight_in(owner, check) : 0;
    }
    json_array_foreach (checks, i, check)
        if (weight_in(owner, check) > 0)
            json_object_set_new(check, "marks",
                                json_real(owner->marks * weight_in(owner, check) / total));

    bool is_ours = work->is_lone_kernel && owner->kind == FOR_HOST;
    const char *status = "marked";
    if (owner->kind == FOR_PERSON)
        status = "unmarked";
    else if (is_ours || (total == 0 && !work->failure))
        status = "left out";
    // Rounded down, so that a failure never rounds to full marks.
    double score = total > 0 ? floor(100 * owner->marks * passed / total + 1e-9) / 100 : 0;
    return json_pack("{s:s, s:s, s:f, s:o}", "name", owner->name, "status", status, "marks",
                     owner->marks, "score",
                     strcmp(status, "marked") == 0 ? json_real(score) : json_null());
}

// A lone kernel is compiled only when its host runs, so run the first case to see that it builds.
static const char *kernel_build_failure(trial *now)
{
    for (size_t i = 0; i < now->assignment->case_count; i++) {
        now->current = &now->assignment->cases[i];
        if (now->current->audience == ONLY_PROGRAM || is_file(join(now->current->folder, "status")))
            continue;
        command what = stage(now, (list){0});
        outcome result = run(&what);
        const char *signs[] = {"CL_BUILD_PROGRAM_FAILURE", "CL_INVALID_KERNEL_NAME", ".cl' is "};
        for (size_t j = 0; j < sizeof signs / sizeof *signs; j++)
            if (result.status == 1 && strstr(result.err.data, signs[j]))
                return format("it does not compile:%s", excerpt(result.err, 10));
        break;
    }
    return NULL;
}

json_t *grade(const grading_options *options, const task *assignment, const char *path)
{
    size_t mark = pool_mark();
    submission work = prepare_submission(assignment, path);
    trial now = {options, assignment, &work, NULL};
    if (work.is_lone_kernel && !work.failure)
        work.failure = kernel_build_failure(&now);

    json_t *checks = json_array(), *parts = json_array();
    if (work.failure)
        add_check(checks, "build", &(part){.name = "submission"}, 1, failed_if(work.failure));
    else
        run_checks(&now, path, checks);
    if (json_array_size(checks) == 0)
        oclab_fail("no case %s applies to this submission",
                   options->only_case ? options->only_case : "of the task");

    double score = 0, marks = 0;
    for (size_t i = 0; i < assignment->part_count; i++) {
        json_t *marked = mark_part(&assignment->parts[i], &work, checks);
        json_array_append_new(parts, marked);
        score += json_number_value(json_object_get(marked, "score"));
        marks += json_is_null(json_object_get(marked, "score")) ? 0 : assignment->parts[i].marks;
    }

    json_t *report =
        json_pack("{s:s, s:s, s:I, s:f, s:f, s:o, s:o}", "task", visible_name(assignment->name),
                  "submission", visible_name(path), "seed", (json_int_t)options->seed, "score",
                  score, "marks", marks, "parts", parts, "checks", checks);
    pool_release(mark);
    return report;
}
