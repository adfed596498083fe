// The kernels of spread.c, which know nothing of the cluster.

size_t cell(void)
{
    return get_global_id(1) * get_global_size(0) + get_global_id(0);
}

kernel void add_rows_around(global const int *in, global int *out)
{
    size_t width = get_global_size(0), y = get_global_id(1);
    int above = y > 0 ? in[cell() - width] : 0;
    int below = y + 1 < get_global_size(1) ? in[cell() + width] : 0;
    out[cell()] = above + below;
}

kernel void sum_down_columns(global const int *in, global int *out)
{
    int width = (int)get_global_size(0), sum = 0;
    global const int *next = in + get_global_id(1);
    for (int row = 0; row <= (int)get_global_id(0); row++, next += width)
        sum += *next;
    out[cell()] = sum;
}

kernel void mirror(global const int *in, global int *out)
{
    out[cell()] = in[get_global_size(0) * get_global_size(1) - 1 - cell()];
}

kernel void count_values(global const int *in, global int *out)
{
    atomic_inc(&out[in[cell()]]);
}

kernel void exchange_beside_bytes(global const int *in, global int *out)
{
    if (cell() == 5 || cell() == get_global_size(0) * get_global_size(1) - 256)
        atomic_xchg(out, (int)cell());
    ((global char *)(out + 1))[in[cell()]] = 1;
}

// Each of the rest leaves the number of work-items in out[0] and out[1].

kernel void draw_tickets(global const int *in, global int *out)
{
    int ticket = atomic_inc(&out[0]);
    atomic_max(&out[1], ticket + 1 + (in[0] < 0));
}

kernel void add_by_swapping(global const int *in, global int *out)
{
    int seen = 0;
    while (atomic_cmpxchg(&out[0], seen, seen + 1) != seen)
        seen = *(volatile global int *)out;
    atomic_add(&out[1], in[0] >= 0);
}

kernel void add_and_look(global const int *in, global int *out)
{
    atomic_add(&out[0], in[0] >= 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_max(&out[1], out[0]);
}
