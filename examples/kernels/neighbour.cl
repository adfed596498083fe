// Each work-item takes the value of its left neighbour in a work-group of up to 4.
// -DNO_BARRIER makes it wrong on purpose.
kernel void neighbour(global int *values)
{
    local int tile[4];
    size_t i = get_global_id(0), me = get_local_id(0);

    tile[me] = values[i];
#ifndef NO_BARRIER
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (me > 0)
        values[i] = tile[me - 1];
}
