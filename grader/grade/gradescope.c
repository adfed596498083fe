#include "gradescope.h"

#include "process.h"
#include "show.h"
#include <unistd.h>

void write_gradescope_zip(const char *path, const char *task_folder, bool strict)
{
    if (!find_program("zip"))
        oclab_fail("zip is not installed\nhint: sudo apt install zip");
    oclab_output *output = oclab_output_open(path);

    const char *staging = join(scratch_folder(), "autograder");
    const char *scripts[] = {"setup.sh", "run_autograder"};
    for (size_t i = 0; i < 2; i++) {
        copy_file(join(source_path("grader/gradescope"), scripts[i]), join(staging, scripts[i]));
        chmod(join(staging, scripts[i]), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    }
    write_text(join(staging, "arguments"),
               format("%s--\n%s\n", strict ? "--strict\n" : "", base_name(task_folder)));
    copy_folder(task_folder, format("%s/cases/%s", staging, base_name(task_folder)));
    if (symlink(source_path(""), join(staging, "oclab")) != 0) // zip follows it
        oclab_fail("cannot write in %s", staging);

    const char *archive = join(scratch_folder(), "autograder.zip");
    const char *words[] = {"zip", "-q", "-r", archive, "."};
    command what = {.folder = staging, .seconds = 300};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        push(&what.argv, words[i]);
    outcome result = run(&what);
    if (result.problem || result.status != 0)
        oclab_fail("zip failed:%s%s", excerpt(result.out, 5), excerpt(result.err, 5));

    bytes content = read_file(archive);
    oclab_output_write(output, content.data, content.size);
    oclab_output_commit_all();
}
