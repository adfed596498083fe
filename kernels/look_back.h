// How a work-group learns the total of all earlier tiles, in the launch that works those totals out.
// This is Merrill and Garland's "decoupled look-back". clscan and clcompact end with it.
//
// Each tile has a notice on a board in global memory, which starts as zeros. A group posts its
// tile's own total at once. Then it adds up the notices before its own, back to the nearest one that
// holds a running total, and posts its own running total for later groups to stop at.
#ifndef LOOK_BACK_H
#define LOOK_BACK_H

// The total of one tile, worked out by one work-item. The file that includes this defines it.
uint tile_total(global const uint *values, size_t tile);

enum { NOTHING_YET, OWN_TOTAL, RUNNING_TOTAL };
typedef struct {
    uint kind, total;
} notice;

// Groups may share a word only through atomics, which have 32 bits. So a notice is two words, each
// with half of its total and its kind. If the kinds agree, the halves belong together.
void post(global uint *board, size_t tile, notice news)
{
    atomic_xchg(&board[2 * tile], news.total << 16 | news.kind);
    atomic_xchg(&board[2 * tile + 1], (news.total & 0xFFFF0000) | news.kind);
}

// OpenCL does not promise that another group runs while this one waits, so we could wait for ever.
// After PATIENCE tries, we do that group's sum ourselves.
#define PATIENCE 1000

notice await(global uint *board, size_t tile, global const uint *values)
{
    for (int tries = 0; tries < PATIENCE; tries++) {
        uint low = atomic_or(&board[2 * tile], 0), high = atomic_or(&board[2 * tile + 1], 0);
        uint kind = low & 0xFFFF;
        if (kind != NOTHING_YET && kind == (high & 0xFFFF))
            return (notice){kind, (high & 0xFFFF0000) | low >> 16};
    }
    return (notice){OWN_TOTAL, tile_total(values, tile)};
}

// The total of all tiles before `tile`, for a group of one work-item.
uint look_back_alone(global uint *board, size_t tile, uint own_total, global const uint *values)
{
    post(board, tile, (notice){OWN_TOTAL, own_total});
    uint total = 0;
    for (size_t earlier = tile; earlier > 0; earlier--) {
        notice seen = await(board, earlier - 1, values);
        total += seen.total;
        if (seen.kind == RUNNING_TOTAL)
            break;
    }
    post(board, tile, (notice){RUNNING_TOTAL, total + own_total});
    return total;
}

// A CPU's driver gives each core a long run of groups, so the tile before a run would come last.
// Groups that draw tickets from the board's last word take the tiles in order instead.
size_t draw_ticket(global uint *board)
{
    return atomic_inc(&board[2 * get_num_groups(0)]);
}

// A GPU finishes many tiles in the time of one read, so a group reads this many notices at once.
#define WINDOW 16

// The local memory that look_back() needs.
typedef struct {
    uint nearest, total;
} look_back_space;

// The same total, for a group of at least WINDOW work-items. They must all call it.
uint look_back(global uint *board, size_t tile, uint own_total, global const uint *values,
               local look_back_space *space)
{
    uint id = get_local_id(0);
    if (id == 0) {
        post(board, tile, (notice){OWN_TOTAL, own_total});
        space->nearest = WINDOW;
        space->total = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint nearest = WINDOW;
    for (size_t back = id + 1; nearest == WINDOW; back += WINDOW) {
        notice seen = {RUNNING_TOTAL, 0}; // what lies before the first tile
        if (id < WINDOW && back <= tile)
            seen = await(board, tile - back, values);
        if (id < WINDOW && seen.kind == RUNNING_TOTAL)
            atomic_min(&space->nearest, id);
        barrier(CLK_LOCAL_MEM_FENCE);

        nearest = space->nearest;
        if (id < WINDOW && id <= nearest)
            atomic_add(&space->total, seen.total);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (id == 0)
        post(board, tile, (notice){RUNNING_TOTAL, space->total + own_total});
    return space->total;
}

#endif
