// Tells nextpnr roughly where each stage of a long pipeline belongs. Left to itself, it folds the
// pipeline into a heap in which some neighbours lie half the chip apart. So we lay the stages along
// a path that winds through the chip, by fixing a few flip-flops of each. The rest follow those.
#include "commands.h"

#include "tools.h"
#include <string.h>

// Rows of RAM and multipliers cut an ECP5 85F into bands. The path goes along one, and back along
// the next.
enum {
    BANDS = 8,
    BAND_PITCH = 12,
    FIRST_ROW = 5,
    FIRST_COLUMN = 3,
    COLUMNS = 120,
    FLIP_FLOPS_IN_A_TILE = 8
};

// A smaller design fits in a corner, where the path would only stretch it.
enum { LARGE_REGISTER_BITS = 30000 };

// A flip-flop that only copies another can stand anywhere, and one that feeds an adder pulls that
// adder along.
static const char LIST_ANCHORS[] =
    "select -set copies t:TRELLIS_FF %co1:+[Q] w:* %i %co1:+[DI] t:TRELLIS_FF %i; "
    "select -set operands t:CCU2C %ci1 w:* %i %ci1:+[Q] t:TRELLIS_FF %i; "
    "select -write anchors.txt @copies @operands %i; write_rtlil narrow.il";

// Yosys names a cell after its signal, as in sum_15_s2_TRELLIS_FF_Q. -1 if that has no stage.
static long stage_of(const char *cell)
{
    const char *end = strstr(cell, "_TRELLIS_FF"), *start = end;
    while (start && start > cell && strchr("0123456789", start[-1]))
        start--;
    bool has_stage = start != end && start - cell > 2 && starts_with(start - 2, "_s");
    return has_stage ? strtol(start, NULL, 10) : -1;
}

static int by_stage(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    return stage_of(a) != stage_of(b) ? (stage_of(a) < stage_of(b) ? -1 : 1) : strverscmp(a, b);
}

// They all stand in the middle row of their band, since an adder needs a free stretch of a row.
static const char *place_on_path(size_t rank, size_t count)
{
    size_t along = rank * BANDS * COLUMNS / count, band = along / COLUMNS, column = along % COLUMNS;
    size_t in_tile = rank % FLIP_FLOPS_IN_A_TILE;
    return format("X%zu/Y%zu/SLICE%c.FF%zu",
                  FIRST_COLUMN + (band % 2 ? COLUMNS - 1 - column : column),
                  FIRST_ROW + band * BAND_PITCH, (int)('A' + in_tile / 2), in_tile % 2);
}

const char *floorplan_request(const design *circuit)
{
    return is_streamed(circuit) && circuit->register_bits >= LARGE_REGISTER_BITS ? LIST_ANCHORS
                                                                                 : "";
}

// Sorted by stage, and thinned out evenly to what the path has room for.
static list read_anchors(void)
{
    list listed = split_text(read_log("anchors.txt"), "\n"), staged = {0}, anchors = {0};
    for (size_t i = 0; i < listed.count; i++)
        if (stage_of(listed.items[i]) >= 0)
            push(&staged, strchr(listed.items[i], '/') + 1); // after the module's name
    if (staged.count > 0)
        qsort((void *)staged.items, staged.count, sizeof *staged.items, by_stage);
    size_t count = lesser((unsigned)staged.count, BANDS * COLUMNS * FLIP_FLOPS_IN_A_TILE);
    for (size_t rank = 0; rank < count; rank++)
        push(&anchors, staged.items[rank * staged.count / count]);
    return anchors;
}

// In Yosys's own format, a cell's attributes are the lines before it.
void apply_floorplan(const design *circuit)
{
    list anchors = *floorplan_request(circuit) ? read_anchors() : (list){0};
    if (anchors.count == 0)
        return;
    const char *flip_flop = "  cell \\TRELLIS_FF \\";
    list lines = split_text(read_log("narrow.il"), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        if (!starts_with(lines.items[i], flip_flop))
            continue;
        const char *name = lines.items[i] + strlen(flip_flop);
        const char **found = (const char **)bsearch((void *)&name, (void *)anchors.items,
                                                    anchors.count, sizeof name, by_stage);
        if (found)
            lines.items[i] = format("  attribute \\BEL \"%s\"\n%s",
                                    place_on_path((size_t)(found - anchors.items), anchors.count),
                                    lines.items[i]);
    }
    write_text(work_file("narrow.il"), format("%s\n", joined(lines, "\n")));
    run_tool("yosys", "yosys.log",
             LIST("yosys", "-q", "-p", "read_rtlil narrow.il; write_json narrow.json"));
}
