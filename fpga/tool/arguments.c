// The data of a simulation: each of the kernel's arguments comes from --set or is drawn at random,
// and --save writes a buffer out afterwards.
#include "commands.h"

#include "arguments/assignments.h"
#include "tools.h"
#include <string.h>

enum { DEFAULT_ITEMS = 1000 };

static list settings, saves;

static void add_setting(void)
{
    take_assignment(&settings);
}

static void add_save(void)
{
    take_assignment(&saves);
}

const oclab_option data_options[] = {
    {"set", "NAME=DATA",
     "simulate: an argument's numbers, with commas, or a buffer's raw file (default: random)",
     .value = &latest_assignment, .action = add_setting},
    {"save", "NAME=FILE", "simulate: write a buffer to FILE, as the hardware left it",
     .value = &latest_assignment, .action = add_save},
    {0},
};

static unsigned parameter_for(const design *circuit, const char *assignment)
{
    for (unsigned i = 0; i < circuit->parameter_count; i++)
        if (strcmp(circuit->parameters[i].name, name_in(assignment)) == 0)
            return i;
    oclab_fail("%s: %s has no such parameter", oclab_quote(assignment).text, circuit->kernel);
}

static argument read_given(const parameter *declared, const char *data)
{
    if (declared->is_buffer)
        return read_raw_file(data);
    value_type type = {TYPE_UNSIGNED, declared->lane_width / 8, declared->lane_count,
                       declared->size};
    return read_value(declared->name, data, type);
}

// Uniform bytes would hardly ever make an extreme number or a small one. So of every eight
// stretches, about one has only extreme bytes, and one has only small ints.
static void fill_randomly(unsigned char *bytes, size_t size, oclab_random *random)
{
    enum { EXTREME, SMALL, KINDS = 8, STRETCH = 32 };
    static const unsigned char extremes[] = {0, 0, 0x7F, 0x80, 0xFF, 0xFF};
    uint64_t kind = 0;
    for (size_t i = 0; i < size; i++) {
        if (i % STRETCH == 0)
            kind = oclab_random_next(random) % KINDS;
        uint64_t drawn = oclab_random_next(random);
        if (kind == EXTREME)
            bytes[i] = extremes[drawn % sizeof extremes];
        else if (kind == SMALL)
            bytes[i] = (unsigned char)(i % 4 == 0 ? drawn % 20 : 0);
        else
            bytes[i] = (unsigned char)drawn;
    }
}

static void complete(argument *given, const parameter *declared, size_t items, oclab_random *random)
{
    // Whole parts, so that what lies between the work-items' writes is compared too.
    size_t needed = declared->stride * (items - 1) +
                    (declared->size > declared->stride ? declared->size : declared->stride);
    if (needed > LARGEST_BUFFER)
        oclab_fail("'%s' would take %zu bytes, and the limit is 1 GiB: ask for fewer --items",
                   declared->name, needed);
    if (!given->bytes) {
        *given = (argument){oclab_allocate(needed + 1, 1), needed ? needed : 1};
        fill_randomly(given->bytes, needed, random);
    }
    given->size = given->size > needed ? given->size : needed; // a file's buffer has zeros after it
}

argument *make_arguments(const design *circuit, size_t *items, oclab_random *random)
{
    argument *arguments = oclab_allocate(circuit->parameter_count, sizeof *arguments);
    size_t in_files = 0; // the work-items that the longest file has data for
    for (size_t i = 0; i < settings.count; i++) {
        unsigned index = parameter_for(circuit, settings.items[i]);
        const parameter *declared = &circuit->parameters[index];
        free(arguments[index].bytes);
        arguments[index] = read_given(declared, value_in(settings.items[i]));
        if (declared->stride > 0) {
            size_t parts = (arguments[index].size + declared->stride - 1) / declared->stride;
            in_files = parts > in_files ? parts : in_files;
        }
    }
    for (size_t i = 0; i < saves.count; i++)
        parameter_for(circuit, saves.items[i]); // a wrong name should fail before the simulation

    if (*items == 0)
        *items = in_files ? in_files : DEFAULT_ITEMS;
    for (unsigned i = 0; i < circuit->parameter_count; i++)
        complete(&arguments[i], &circuit->parameters[i], *items, random);
    return arguments;
}

void save_arguments(const design *circuit, const argument *arguments)
{
    for (size_t i = 0; i < saves.count; i++) {
        argument saved = arguments[parameter_for(circuit, saves.items[i])];
        write_file(value_in(saves.items[i]), saved.bytes, saved.size);
    }
}
