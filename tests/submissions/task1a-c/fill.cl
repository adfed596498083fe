__kernel void fill_sequence(const int n, __global int *out)
{
    const int id = (int)get_global_id(0);
    out[id] = id * n + 3;
}
