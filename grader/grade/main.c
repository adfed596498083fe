// Grades a student's work on one assignment, or a whole class's.
#include "grade.h"
#include "gradescope.h"
#include "report.h"

enum { FULL_MARKS, FEWER_MARKS, GRADING_FAILED };

static grading_options grading = {.time_scale = 1};
static const char *format_name, *class_folder, *zip_path, *seed, *time_percent;

static const oclab_option options[] = {
    {"format", "NAME", "text (default), json, gradescope or junit", .value = &format_name},
    {"strict", NULL, "compare bytes, apart from times and thread counts", .flag = &grading.strict},
    {"batch", "DIR", "grade each entry of DIR, and print one CSV", .value = &class_folder},
    {"gradescope-zip", "FILE", "write a Gradescope autograder for TASK, and grade nothing",
     .value = &zip_path},
    {"seed", "N", "draw the inputs from N (default: a new seed)", .value = &seed},
    {"case", "NAME", "run only this case", .value = &grading.only_case},
    {"keep", "DIR", "save each case's files, and what the run wrote, in DIR",
     .value = &grading.keep_folder},
    {"cases", "DIR", "take the tasks from DIR instead of the shipped ones",
     .value = &grading.cases_folder},
    {"time-percent", "P", "scale every case's time limit (default: 100)", .value = &time_percent},
    {0},
};

static const oclab_program program = {
    .name = "oclab-grade",
    .operands = "TASK [SUBMISSION]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "grade a submission for an oclab assignment",
    .description =
        "TASK is task1a, task1b, task2a, task2b, task2c, pamt2 or debug2. SUBMISSION is an "
        "executable, a source folder, or for an OpenCL task a lone .cl file.\n\n"
        "Each case runs with limits on time, memory and output. They are not a security "
        "boundary: grade code that you do not trust in a container.",
    .example = "oclab-grade task2b mine.cl\n"
               "oclab-grade --batch class task2b >marks.csv",
    .exit_status = "0 on full marks, 1 on fewer, 2 if grading itself failed.",
    .options = {options},
};

static int grade_one(const task *assignment, const char *path, void (*print)(const json_t *))
{
    oclab_progress_start("grading", assignment->case_count);
    json_t *report = grade(&grading, assignment, path);
    oclab_progress_stop();
    print(report);
    int status = has_full_marks(report) ? FULL_MARKS : FEWER_MARKS;
    json_decref(report);
    return status;
}

static int grade_class(const task *assignment)
{
    list names = entries(class_folder);
    if (names.count == 0)
        oclab_fail("%s is not a folder of submissions", oclab_quote(class_folder).text);

    int status = FULL_MARKS;
    oclab_progress_start("grading", names.count * assignment->case_count);
    for (size_t i = 0; i < names.count; i++) {
        json_t *report = grade(&grading, assignment, join(class_folder, names.items[i]));
        oclab_progress_erase();
        if (i == 0)
            print_csv_heading(report);
        print_csv_row(report, names.items[i]);
        oclab_flush();
        status = has_full_marks(report) ? status : FEWER_MARKS;
        json_decref(report);
    }
    oclab_progress_stop();
    return status;
}

int main(int argc, char **argv)
{
    oclab_failure_status = GRADING_FAILED;
    char **operands = oclab_parse(&program, argc, argv);
    const char *name = operands[0], *path = operands[1];
    if ((path != NULL) + (class_folder != NULL) + (zip_path != NULL) != 1)
        oclab_fail_usage("give one of SUBMISSION, --batch and --gradescope-zip");
    if (format_name && !path)
        oclab_fail_usage("--format is for a single submission");

    void (*const printers[])(const json_t *) = {print_text, print_json, print_gradescope,
                                                print_junit};
    int printer = oclab_choose("--format", format_name,
                               (const char *[]){"text", "json", "gradescope", "junit", NULL});
    grading.seed = seed ? oclab_integer("the seed", seed, 0, INT_MAX)
                        : (long long)(oclab_fresh_seed() % 1000000);
    if (time_percent)
        grading.time_scale = (double)oclab_integer("the percentage", time_percent, 1, 100000) / 100;
    if (path)
        absolute(path); // a wrong path is our failure, not the student's zero

    const char *cases =
        absolute(grading.cases_folder ? grading.cases_folder : source_path("data/cases"));
    task assignment = load_task(cases, name, (uint64_t)grading.seed);
    if (zip_path) {
        write_gradescope_zip(zip_path, join(cases, name), grading.strict);
        return 0;
    }
    return path ? grade_one(&assignment, path, printers[printer]) : grade_class(&assignment);
}
