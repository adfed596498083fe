// Sets the job up: its size, whether there is room for it, its input and its right answer.
#include "harness.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lessons' files are little-endian");

enum { MIB = 1 << 20 };
static const long long longest_side = 1LL << 40;

size_t lesson_type_size(lesson_type type)
{
    const size_t sizes[] = {1, sizeof(uint32_t), sizeof(float), sizeof(double)};
    return sizes[type];
}

static int count_sides(const char *size)
{
    int count = 1;
    for (; *size; size++)
        count += *size == 'x' || *size == 'X';
    return count;
}

static void parse_size(lesson_problem *problem, const char *size)
{
    const char *form = problem->course->size_form;
    if (count_sides(size) != count_sides(form))
        oclab_fail_usage("--size must have the form %s, such as %s, not %s", form,
                         problem->course->small_size, oclab_quote(size).text);
    char *copy = oclab_format("%s", size), *rest = copy;
    for (int i = 0, used = 0; rest; i++) {
        long long side = oclab_integer("--size", strsep(&rest, "xX"), 1, longest_side);
        problem->job.sides[i] = (size_t)side;
        used += sprintf(problem->size + used, "%s%lld", i > 0 ? "x" : "", side);
    }
    free(copy);
}

static double host_memory(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void require_room(const char *size, double needed, const char *what, double room,
                         const char *owner)
{
    if (needed > room)
        oclab_fail("a size of %s needs %.0f MiB %s, and %s has room for %.0f MiB", size,
                   ceil(needed / MIB), what, owner, floor(room / MIB));
}

// Fills in all that follows from the size, once it is known to fit.
static void measure_job(lesson_problem *problem, const lesson_place *place)
{
    const lesson *course = problem->course;
    const size_t *sides = problem->job.sides;
    lesson_work work =
        course->work((double[]){(double)sides[0], (double)sides[1], (double)sides[2]});
    double input = work.inputs * (double)lesson_type_size(course->input_type);
    double output = work.outputs * (double)lesson_type_size(course->output_type);

    if (place->device) {
        require_room(problem->size, fmax(input, output), "in one buffer", place->largest_buffer,
                     place->name);
        require_room(problem->size, input + output, "in all", place->memory, place->name);
    }
    // The host has the expected output as well, and a step on a CPU has buffers of its own.
    double copies = place->shares_host_memory ? input + output : 0;
    require_room(problem->size, input + 2 * output + copies, "in all", host_memory(),
                 "this computer");

    problem->job.input_bytes = (size_t)input;
    problem->job.output_bytes = (size_t)output;
    problem->most_outputs = (size_t)work.outputs;
    problem->operations = work.operations;
}

// Floats are spread evenly from -1 to 1. Other elements take any value.
static void *draw_input(lesson_type type, size_t bytes, uint64_t seed)
{
    oclab_random random = {seed};
    size_t words = lesson_tiles(bytes, sizeof(uint32_t));
    void *input = oclab_allocate(words, sizeof(uint32_t));
    for (size_t i = 0; i < words; i++) {
        uint32_t bits = (uint32_t)oclab_random_next(&random);
        if (type == LESSON_FLOATS)
            ((float *)input)[i] = (float)(bits >> 8) / (1 << 23) - 1;
        else
            ((uint32_t *)input)[i] = bits;
    }
    return input;
}

// It may be a pipe, whose length is known only at its end.
static void *read_input(const char *path, size_t *bytes, const lesson_place *place)
{
    double room = place->device ? place->largest_buffer : host_memory() / 4;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        oclab_fail("cannot open %s: %s", oclab_quote(path).text, strerror(errno));

    char *input = NULL;
    size_t capacity = 0;
    for (*bytes = 0; !feof(file); *bytes += fread(input + *bytes, 1, MIB, file)) {
        if (ferror(file))
            oclab_fail("cannot read %s: %s", oclab_quote(path).text, strerror(errno));
        if (fmax((double)status.st_size, (double)*bytes) > room)
            oclab_fail("%s is larger than the %.0f MiB that %s has room for",
                       oclab_quote(path).text, floor(room / MIB),
                       place->device ? place->name : "this computer");
        input = oclab_reserve(input, &capacity, *bytes + MIB, 1);
    }
    fclose(file);
    return input;
}

static void load_input(lesson_problem *problem, const lesson_request *asked,
                       const lesson_place *place)
{
    const lesson *course = problem->course;
    if (asked->size)
        parse_size(problem, asked->size);
    else if (count_sides(course->size_form) > 1)
        oclab_fail_usage("a raw file does not say its shape, so --input needs --size %s",
                         course->size_form);

    size_t bytes, element = lesson_type_size(course->input_type);
    oclab_quoted name = oclab_quote(asked->input);
    problem->job.input = read_input(asked->input, &bytes, place);
    if (bytes == 0)
        oclab_fail("%s is empty", name.text);
    if (element > 1 && bytes >= 6 && memcmp(problem->job.input, "\x93NUMPY", 6) == 0)
        oclab_fail("%s is a .npy file, which has a header. Write it with tofile, not save",
                   name.text);
    if (bytes % element != 0)
        oclab_fail("%s has %zu bytes, which is not a whole number of %zu-byte elements", name.text,
                   bytes, element);
    if (!asked->size) {
        problem->job.sides[0] = bytes / element;
        sprintf(problem->size, "%zu", bytes / element);
    }

    measure_job(problem, place);
    if (bytes != problem->job.input_bytes)
        oclab_fail("%s has %zu bytes, but a size of %s takes %zu elements of %zu bytes, or %zu",
                   name.text, bytes, problem->size, problem->job.input_bytes / element, element,
                   problem->job.input_bytes);
}

static const char *chosen_size(const lesson *course, const lesson_request *asked, bool is_gpu)
{
    if (asked->size)
        return asked->size;
    if (!asked->is_timed)
        return course->small_size;
    return is_gpu ? course->gpu_size : course->cpu_size;
}

lesson_problem lesson_pose(const lesson *course, const lesson_request *asked,
                           const lesson_place *place)
{
    lesson_problem problem = {.course = course};
    lesson_job *job = &problem.job;
    if (asked->input) {
        load_input(&problem, asked, place);
    } else {
        parse_size(&problem, chosen_size(course, asked, place->is_large_gpu));
        measure_job(&problem, place);
        job->input = draw_input(course->input_type, job->input_bytes, asked->seed);
    }

    oclab_progress_start("working out the right answer", 0);
    problem.expected = oclab_allocate(job->output_bytes, 1);
    problem.expected_count = course->reference(job, problem.expected);
    oclab_progress_stop();
    size_t written = problem.expected_count * lesson_type_size(course->output_type);
    problem.bytes = (double)(job->input_bytes + written);
    return problem;
}
