// A quick scan of a large tile by one work-group. The later steps of clscan and clcompact use it.
#ifndef SCAN_TILE_H
#define SCAN_TILE_H

#define GROUP 256 // work-items in a work-group, as the host launches them
#define VECTORS 8 // of four values, for each work-item
#define TILE (4 * VECTORS * GROUP)

// Where a work-item's vector number v starts in a tile. Neighbours take neighbouring vectors.
size_t vector_start(size_t tile, uint v)
{
    return tile * TILE + 4 * (v * GROUP + (uint)get_local_id(0));
}

// Four values from a multiple of 4 onwards. Those past the end are 0.
uint4 load_four(global const uint *values, size_t i, ulong count)
{
    if (i + 4 <= count)
        return *(global const uint4 *)&values[i]; // quicker than vload4, which takes any address
    return (uint4)(i < count ? values[i] : 0, i + 1 < count ? values[i + 1] : 0,
                   i + 2 < count ? values[i + 2] : 0, 0);
}

// Replaces each number with the sum of those before it, and returns the sum of all.
uint scan_run(local uint *numbers, uint length)
{
    uint sum = 0;
#pragma unroll 16
    for (uint i = 0; i < length; i++) {
        uint number = numbers[i];
        numbers[i] = sum;
        sum += number;
    }
    return sum;
}

#define RUNS 32

// The local memory that scan_group() needs.
typedef struct {
    uint numbers[VECTORS * GROUP + RUNS]; // a gap after each run keeps the runs in different banks
    uint runs[RUNS], total;
} scan_space;

// The same for a whole group, whose work-items each bring `each` numbers, up to VECTORS. The order
// is everyone's first number, then everyone's second, and so on.
//
// A tree needs a barrier at every level. This needs three in all: it cuts the numbers into runs,
// scans each run with a plain loop, and then scans the runs' totals.
__attribute__((always_inline)) uint scan_group(uint numbers[], uint each, local scan_space *space)
{
    uint id = get_local_id(0), length = each * GROUP / RUNS;
#pragma unroll
    for (uint v = 0; v < each; v++) {
        uint i = v * GROUP + id;
        space->numbers[i + i / length] = numbers[v];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id < RUNS)
        space->runs[id] = scan_run(&space->numbers[id * (length + 1)], length);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id == 0)
        space->total = scan_run(space->runs, RUNS);
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint v = 0; v < each; v++) {
        uint i = v * GROUP + id;
        numbers[v] = space->runs[i / length] + space->numbers[i + i / length];
    }
    return space->total;
}

#endif
