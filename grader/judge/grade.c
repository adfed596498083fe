// Finds the task among the student's files, builds it, and has it checked and marked.
#include "grade.h"

#include "show.h"
#include "submission/survey.h"

enum { MOST_GUESSES = 6 };

static const char *describe_left_out(list names)
{
    return format("%s%s left out, as hidden files, links, old builds and archives four deep are",
                  names.items[0],
                  names.count > 1 ? format(" and %zu more were", names.count - 1) : " was");
}

static report grade_entry(const grading_options *options, submission work, const char *path)
{
    const task *assignment = work.assignment;
    report graded = {.assignment = assignment, .path = path, .seed = options->seed};
    graded.checks =
        keep(oclab_allocate(assignment->case_count + assignment->part_count + 1, sizeof(check)));
    if (!work.failure)
        prepare_submission(&work, "submission");
    memory earlier = {0};
    run_checks(&(trial){options, assignment, &work, NULL, &earlier}, &graded);
    mark_parts(&graded, work.is_lone_kernel, !work.failure);

    if (assignment->is_opencl && work.command.count > 0 && !is_past_deadline() &&
        !earlier.has_launched_on_device && !has_given_a_result(&graded))
        require_opencl(); // before we blame the student

    push_all(&work.doubts, work.from->problems);
    if (work.from->left_out.count > 0 && !has_full_marks(&graded))
        push(&work.doubts, describe_left_out(work.from->left_out));
    if (!work.failure && !options->only_case && work.was_built && !has_given_a_result(&graded))
        push(&work.doubts, "no result is right, so see whether it was run as its author meant");
    graded.adaptations = work.adaptations;
    graded.doubts = work.doubts;
    graded.documents = work.from->documents;
    return graded;
}

static report grade_nothing(const grading_options *options, submission work, const char *path)
{
    const hand_in *from = work.from;
    work.failure = format("it has no program or kernel for %s", work.assignment->name);
    if (from->problems.count > 0)
        work.failure = from->problems.items[0];
    else if (!from->is_empty)
        push(&work.doubts, format("none of its files was recognised as %s, so look through them",
                                  work.assignment->name));
    return grade_entry(options, work, path);
}

static double share_of(const report *graded)
{
    return graded->marks > 0 ? graded->score / graded->marks : 0;
}

// Things that were handed in one by one may be an old and a new version, or two students' work.
static const char *rival_of(const hand_in *work, list candidates, const char *entry)
{
    for (size_t i = 0; work->is_in_pieces && i < candidates.count; i++)
        if (strcmp(split_text(candidates.items[i], "/").items[0],
                   split_text(entry, "/").items[0]) != 0)
            return candidates.items[i];
    return NULL;
}

report grade(const grading_options *options, const task *assignment, const hand_in *work,
             const char *path, bool shares_hand_in)
{
    submission start = {.assignment = assignment, .from = work};
    if (work->executable)
        return grade_entry(options, start, path);
    survey found = find_entries(assignment, work, shares_hand_in);
    if (found.entries.count == 0)
        return grade_nothing(options, start, path);

    report best = {0};
    const char *chosen = NULL;
    for (size_t i = 0; i < found.entries.count && i < MOST_GUESSES; i++) {
        start.entry = found.entries.items[i];
        report next = grade_entry(options, start, path);
        if (!chosen || share_of(&next) > share_of(&best)) {
            best = next;
            chosen = start.entry;
        }
        if (has_full_marks(&best))
            break;
    }
    if (!found.is_guess && found.entries.count == 1)
        return best;

    start.entry = NULL;
    bool may_be_for_others = shares_hand_in && found.is_guess;
    if (may_be_for_others && !has_given_a_result(&best))
        return grade_nothing(options, start, path); // those programs are for other tasks
    const char *rival = may_be_for_others ? NULL : rival_of(work, found.entries, chosen);
    chosen = visible_name(chosen);
    push(&best.adaptations, format("took %s to be %s", chosen, assignment->name));
    if (rival)
        push(&best.doubts,
             format("%s was marked, but %s was handed in too", chosen, visible_name(rival)));
    else if (!has_full_marks(&best) || naming_of(assignment, chosen) == OTHER_TASK)
        push(&best.doubts, format("%s may not be the work meant for %s", chosen, assignment->name));
    return best;
}
