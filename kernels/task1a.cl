// There is no loop: each work-item asks which one it is, and fills that element.
kernel void fill_sequence(int step, global int *output)
{
    int i = (int)get_global_id(0);
    output[i] = 3 + i * step;
}
