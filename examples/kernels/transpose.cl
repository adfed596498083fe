// Transposes a square matrix in tiles of 32 x 32, with work-groups of 32 x 8.
// A group reads its tile along the rows, and writes it out along the columns.
#ifndef PADDING
#define PADDING 0
#endif

kernel void transpose(global const float *in, global float *out)
{
    local float tile[32][32 + PADDING];
    size_t x = get_local_id(0), side = get_global_size(0);
    size_t left = get_group_id(0) * 32, top = get_group_id(1) * 32;

    for (size_t y = get_local_id(1); y < 32; y += 8)
        tile[y][x] = in[(top + y) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t y = get_local_id(1); y < 32; y += 8)
        out[(left + y) * side + top + x] = tile[x][y];
}
