// Two ways to give half of a work-group one job, and the other half another.
kernel void alternate(global float *values)
{
    size_t i = get_global_id(0), id = get_local_id(0);
    float x = values[i];
    if (id % 2 == 0)
        x = sin(x);
    else
        x = cos(x);
    values[i] = x;
}

kernel void halves(global float *values)
{
    size_t i = get_global_id(0), id = get_local_id(0), middle = get_local_size(0) / 2;
    float x = values[i];
    if (id < middle)
        x = sin(x);
    else
        x = cos(x);
    values[i] = x;
}
