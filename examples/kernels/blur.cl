// Mixes each element with its two neighbours. Needs work-groups of exactly GROUP work-items.
#define GROUP 4
constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void blur(global const float *in, global float *out)
{
    local float tile[GROUP + 2];
    size_t i = get_global_id(0), me = get_local_id(0);

    tile[me + 1] = in[i];
    if (me == 0)
        tile[0] = i > 0 ? in[i - 1] : 0;
    if (me == GROUP - 1)
        tile[GROUP + 1] = i + 1 < get_global_size(0) ? in[i + 1] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = weights[0] * tile[me] + weights[1] * tile[me + 1] + weights[2] * tile[me + 2];
}
