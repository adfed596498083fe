// A text report for each student.
#include "class.h"

#include "report/report.h"
#include <errno.h>
#include <unistd.h>

static void require_writable_folder(const char *folder)
{
    make_folder(folder);
    char *probe = join(folder, ".oclab-grade.XXXXXX");
    int file = mkstemp(probe);
    if (file < 0)
        oclab_fail("cannot write in %s: %s", oclab_quote(folder).text, strerror(errno));
    close(file);
    unlink(probe);
}

void prepare_feedback(class_work *class)
{
    require_writable_folder(class->feedback_folder);
    list taken = {0}; // in lower case, which is all that some disks tell apart
    for (student *who = class->students; who < class->students + class->student_count; who++) {
        const char *stem = format("%.200s%s%.20s", who->name, *who->id ? "_" : "", who->id);
        const char *name = format("%s.txt", stem);
        for (int copy = 2; has_item(taken, lower_case(name)); copy++)
            name = format("%s (%d).txt", stem, copy);
        push(&taken, lower_case(name));

        const char *path = who->report_path = join(class->feedback_folder, name);
        errno = EISDIR;
        if (is_folder(path) || (access(path, W_OK) != 0 && errno != ENOENT))
            oclab_fail("cannot write %s: %s", oclab_quote(path).text, strerror(errno));
    }
}

void write_feedback(const class_work *class, const student *who, const report *reports)
{
    bytes text;
    FILE *to = open_memstream(&text.data, &text.size);
    for (size_t i = 0; i < class->task_count; i++) {
        fputs(i > 0 ? "\n\n" : "", to);
        write_text_report(to, &reports[i], true);
    }
    fclose(to);
    write_file(who->report_path, text);
    free(text.data);
}
