// Two operations for every 8 bytes: 4 that are read, and 4 that are written.
kernel void scale(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    out[i] = 3 * in[i] + 1;
}
