#include "check.h"

#include "files.h"
#include "format.h"
#include <errno.h>
#include <string.h>

typedef struct {
    check_options options;
    unsigned long long listed, malformed, matched, mismatched, unreadable;
} tally;

typedef struct {
    digest expected;
    char name[];
} entry;

static void judge(const file_job *job, void *note, void *context)
{
    entry *listed = note;
    tally *totals = context;
    const char *verdict = NULL;

    if (job->error == ENOENT && totals->options.ignore_missing) {
        verdict = NULL;
    } else if (job->error) {
        report_unreadable(job->path, job->error);
        totals->unreadable++;
        verdict = "FAILED open or read";
    } else if (memcmp(&job->result, &listed->expected, sizeof(digest)) != 0) {
        totals->mismatched++;
        verdict = "FAILED";
    } else {
        totals->matched++;
        verdict = totals->options.verbosity == SAY_FAILURES ? NULL : "OK";
    }

    if (verdict && totals->options.verbosity != SAY_NOTHING)
        print_verdict(job->path, verdict);
    free(listed);
}

static void read_list(FILE *list, const char *path, file_queue *queue, tally *totals)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    for (unsigned long long number = 1; (length = getline(&line, &capacity, list)) > 0; number++) {
        length -= line[length - 1] == '\n';
        length -= length > 0 && line[length - 1] == '\r';
        line[length] = '\0';
        if (length == 0 || line[0] == '#')
            continue;

        digest expected;
        const char *name = parse_checksum_line(line, (size_t)length, &expected);
        if (name && !(strcmp(name, "-") == 0 && strcmp(path, "-") == 0)) {
            entry *listed = oclab_allocate(1, sizeof *listed + strlen(name) + 1);
            listed->expected = expected;
            memcpy(listed->name, name, strlen(name) + 1);
            totals->listed++;
            queue_file(queue, listed->name, listed);
            continue;
        }
        totals->malformed++;
        if (totals->options.verbosity == SAY_ALL_AND_WARN) {
            flush_files(queue);
            oclab_note("%s: %llu: improperly formatted SHA1 checksum line", oclab_quote(path).text,
                       number);
        }
    }
    flush_files(queue);
    if (!feof(list))
        oclab_fail("cannot read %s: %s", oclab_quote(path).text, strerror(errno));
    free(line);
}

static void warn(unsigned long long count, const char *one, const char *many, const char *problem)
{
    if (count > 0)
        oclab_note("WARNING: %llu %s %s", count, count == 1 ? one : many, problem);
}

bool check_list(const char *path, check_options options)
{
    FILE *list = open_text(path);
    if (!list)
        return false;
    tally totals = {.options = options};
    file_queue queue = {.report = judge, .context = &totals};
    read_list(list, path, &queue, &totals);
    fclose(list);

    if (totals.listed == 0) {
        oclab_note("%s: no properly formatted checksum lines found", oclab_quote(path).text);
    } else if (options.verbosity != SAY_NOTHING) {
        warn(totals.malformed, "line is", "lines are", "improperly formatted");
        warn(totals.unreadable, "listed file", "listed files", "could not be read");
        warn(totals.mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (options.ignore_missing && totals.matched == 0)
            oclab_note("%s: no file was verified", oclab_quote(path).text);
    }
    return totals.matched > 0 && totals.mismatched == 0 && totals.unreadable == 0 &&
           !(options.strict && totals.malformed > 0);
}
