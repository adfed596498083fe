// Writes a student's kit, derived from the reference sources.
#include "kit.h"

#include <unistd.h>

static bool solution, answers;
static const char *only_bug;

static const oclab_option options[] = {
    {"solution", NULL, "write the kit filled in, for instructors", .flag = &solution},
    {"answers", NULL, "print the key to the planted bugs; DIR is then optional", .flag = &answers},
    {"bug", "N", "plant only bug N of the key", .value = &only_bug},
    {0},
};

static const oclab_program program = {
    .name = "oclab-starter",
    .operands = "TASK [DIR]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "write a student's starter kit for an oclab assignment",
    .description =
        "Writes a handout, a skeleton, a build file and a template for any written part to DIR, "
        "which must be new or empty. TASK is task1a, task1b, task2a, task2b, task2c, pamt2 or "
        "debug2, whose kit is the game with 8 planted bugs.",
    .example = "oclab-starter task2b kit\n"
               "oclab-starter --answers debug2",
    .options = {options},
};

// A new repository, with only its hidden .git, counts as empty.
static void write_kit(const kit *files, const char *folder)
{
    if (!*folder || entries(folder).count > 0 || (access(folder, F_OK) == 0 && !is_folder(folder)))
        oclab_fail("%s must be a new or empty folder", oclab_quote(folder).text);
    for (size_t i = 0; i < files->names.count; i++)
        write_text(join(folder, files->names.items[i]), files->texts.items[i]);
}

int main(int argc, char **argv)
{
    char **operands = oclab_parse(&program, argc, argv);
    const char *task = operands[0], *folder = operands[1];
    if (!answers && !folder)
        oclab_fail_usage("missing operand: expected TASK DIR");
    if (solution && only_bug)
        oclab_fail_usage("give --solution or --bug, not both");

    kit files = derive_kit(task, solution);
    if ((answers || only_bug) && !files.bugs)
        oclab_fail("the kit for %s has no planted bugs", task);
    if (answers)
        print_answers(&files);
    if (!folder)
        return 0;

    int which = solution ? NO_BUGS : ALL_BUGS;
    if (only_bug)
        which = (int)oclab_integer("the bug", only_bug, 1, (long long)json_array_size(files.bugs));
    plant_bugs(&files, which);
    write_kit(&files, folder);
    return 0;
}
