// Each work-item doubles four numbers, with one load and one store.
kernel void fours(global const uint4 *in, global uint4 *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i] * 2;
}
