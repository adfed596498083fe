#include "report.h"

#include "show.h"

#define EACH(item, report, key)                                                                    \
    for (size_t i = 0; ((item) = json_array_get(json_object_get(report, key), i)); i++)

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool has_status(const json_t *object, const char *status)
{
    return strcmp(text_of(object, "status"), status) == 0;
}

static int count_checks(const json_t *report, const char *status)
{
    int count = 0;
    const json_t *check;
    EACH (check, report, "checks")
        count += has_status(check, status);
    return count;
}

bool has_full_marks(const json_t *report)
{
    return count_checks(report, "failed") == 0;
}

static const char *details(const json_t *check)
{
    const char *input = text_of(check, "input"), *reproduce = text_of(check, "reproduce");
    return format("%s%s%s%s%s", text_of(check, "message"), *input ? "\n" : "", input,
                  *reproduce ? "\nto reproduce: " : "", reproduce);
}

static const char *summary(const json_t *report)
{
    const char *lines = "";
    const json_t *owner;
    EACH (owner, report, "parts") {
        const char *result =
            format("%g / %g", number_of(owner, "score"), number_of(owner, "marks"));
        if (!has_status(owner, "marked"))
            result = format("%s (%g marks%s)", text_of(owner, "status"), number_of(owner, "marks"),
                            has_status(owner, "unmarked") ? ", for a person to give" : "");
        lines = format("%s%s: %s\n", lines, text_of(owner, "name"), result);
    }
    return format("%sTotal: %g / %g", lines, number_of(report, "score"),
                  number_of(report, "marks"));
}

void print_text(const json_t *report)
{
    printf("%s: %s (seed %.0f)\n\n", text_of(report, "task"), text_of(report, "submission"),
           number_of(report, "seed"));
    const json_t *check;
    EACH (check, report, "checks") {
        printf("%s %s\n",
               has_status(check, "passed")   ? "pass"
               : has_status(check, "failed") ? "FAIL"
                                             : "skip",
               text_of(check, "name"));
        char *rest = has_status(check, "passed") ? NULL : format("%s", details(check));
        for (const char *line; (line = strsep(&rest, "\n"));)
            printf("     %s\n", line);
    }
    printf("\n%s\n", summary(report));
}

void print_json(const json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
}

void print_gradescope(const json_t *report)
{
    json_t *tests = json_array();
    const json_t *check;
    EACH (check, report, "checks") {
        double marks = number_of(check, "marks");
        json_array_append_new(
            tests, json_pack("{s:s, s:f, s:f, s:s, s:s, s:s}", "name",
                             format("%s: %s", text_of(check, "part"), text_of(check, "name")),
                             "score", has_status(check, "passed") ? marks : 0, "max_score", marks,
                             "status", has_status(check, "failed") ? "failed" : "passed", "output",
                             format("%s%s", has_status(check, "skipped") ? "skipped: " : "",
                                    details(check)),
                             "output_format", "text"));
    }
    json_t *results = json_pack("{s:f, s:s, s:s, s:o}", "score", number_of(report, "score"),
                                "output", summary(report), "output_format", "text", "tests", tests);
    print_json(results);
    json_decref(results);
}

static const char *xml(const char *text)
{
    char *escaped = keep(oclab_allocate(strlen(text) + 1, sizeof "&#38;"));
    for (char *end = escaped; *text; text++) {
        bool is_control = (unsigned char)*text < ' ' && *text != '\n';
        end += sprintf(end, strchr("<>&\"", *text) ? "&#%d;" : "%c", is_control ? ' ' : *text);
    }
    return escaped;
}

void print_junit(const json_t *report)
{
    printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%d\" errors=\"0\" skipped=\"%d\">\n",
           xml(text_of(report, "task")), json_array_size(json_object_get(report, "checks")),
           count_checks(report, "failed"), count_checks(report, "skipped"));
    const json_t *check;
    EACH (check, report, "checks") {
        printf("  <testcase classname=\"%s\" name=\"%s\">", xml(text_of(check, "part")),
               xml(text_of(check, "name")));
        const char *message = text_of(check, "message"),
                   *element = has_status(check, "failed") ? "failure" : "skipped";
        if (!has_status(check, "passed"))
            printf("<%s message=\"%s\">%s</%s>", element,
                   xml(format("%.*s", (int)strcspn(message, "\n"), message)), xml(details(check)),
                   element);
        puts("</testcase>");
    }
    printf("  <system-out>%s</system-out>\n</testsuite>\n", xml(summary(report)));
}

// A spreadsheet runs a cell that starts like a formula, even a quoted one. An apostrophe stops it.
static void print_text_cell(const char *text, char ending)
{
    const char *first = text + strspn(text, " ");
    printf("\"%s", *first && strchr("=+-@", *first) ? "'" : "");
    for (; *text; text++)
        printf(*text == '"' ? "\"\"" : "%c", *text);
    printf("\"%c", ending);
}

void print_csv_heading(const json_t *report)
{
    fputs("submission,score,out of,", stdout);
    const json_t *owner;
    EACH (owner, report, "parts")
        print_text_cell(format("%s (%g%s)", text_of(owner, "name"), number_of(owner, "marks"),
                               has_status(owner, "unmarked") ? ", unmarked" : ""),
                        ',');
    puts("seed,failed checks");
}

void print_csv_row(const json_t *report, const char *name)
{
    print_text_cell(visible_name(name), ',');
    printf("%g,%g,", number_of(report, "score"), number_of(report, "marks"));
    const json_t *item;
    EACH (item, report, "parts")
        printf(has_status(item, "marked") ? "%g," : ",", number_of(item, "score"));

    const char *failed = "";
    EACH (item, report, "checks")
        if (has_status(item, "failed"))
            failed = format("%s%s%s", failed, *failed ? " " : "", text_of(item, "name"));
    printf("%.0f,", number_of(report, "seed"));
    print_text_cell(failed, '\n');
}
