// Three ways to count the elements that equal `wanted`. *total must start at 0.

// Wrong on purpose: the work-items race for *total.
kernel void racy(global const int *in, int wanted, global int *total)
{
    if (in[get_global_id(0)] == wanted)
        *total += 1;
}

kernel void atomic(global const int *in, int wanted, global int *total)
{
    if (in[get_global_id(0)] == wanted)
        atomic_inc(total);
}

// Each work-group counts in local memory, and then updates *total once.
kernel void grouped(global const int *in, int wanted, global int *total)
{
    local int found;
    size_t me = get_local_id(0);

    if (me == 0)
        found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[get_global_id(0)] == wanted)
        atomic_inc(&found);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        atomic_add(total, found);
}
