// Passes values through one column of a tile, only to show what that costs.
// Needs work-groups of up to 32.
#ifndef PADDING
#define PADDING 0
#endif

kernel void column(global float *values)
{
    local float tile[32][32 + PADDING];
    size_t i = get_global_id(0), me = get_local_id(0);

    tile[me][0] = values[i];
    values[i] = tile[me][0] + 1;
}
