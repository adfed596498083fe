// The kernels of litmus.c.

kernel void number(__distributed int *out __writes(own), int first)
{
    out[get_global_id(0)] = first + (int)get_global_id(0);
}

kernel void mirror(__distributed const int *in, __distributed int *out __writes(own))
{
    out[get_global_id(0)] = in[get_global_size(0) - 1 - get_global_id(0)];
}

kernel void add_neighbours(__distributed const int *in __reads(halo(reach)),
                           __distributed int *out __writes(own), int reach)
{
    long i = (long)get_global_id(0), count = (long)get_global_size(0);
    out[i] = (i >= reach ? in[i - reach] : 0) + (i + reach < count ? in[i + reach] : 0);
}

// Each byte of a word comes from another quarter of the launch. A fifth of them stay as they are.
kernel void interleave(__distributed uchar *out)
{
    size_t quarter = get_global_size(0) / 4, i = get_global_id(0);
    size_t place = i % quarter * 4 + i / quarter;
    if (place % 5 != 0)
        out[place] = (uchar)place;
}

kernel void write_then_read(__distributed int *out __writes(own),
                            __distributed int *same __writes(own))
{
    size_t i = get_global_id(0);
    if (i % 2 == 0) {
        out[i] = 5;
        same[i] += 1;
    }
}

kernel void count_in_group(__distributed int *counts __writes(group(1)))
{
    atomic_inc(&counts[get_group_id(0)]);
}

kernel void raise_flags(__distributed int *flags)
{
    flags[0] = 1;
    if (get_global_id(0) == get_global_size(0) - 1)
        flags[1] = 1;
}

// Each quarter of the launch changes another byte of the value.
kernel void race(__distributed int *out)
{
    out[1] = 1 << 8 * (get_global_id(0) * 4 / get_global_size(0));
}

kernel void reduce(__distributed int *totals)
{
    int i = (int)get_global_id(0), value = (i * 7919 % 4099 - 2000) * 4;
    atomic_add(&totals[0], value);
    atomic_dec(&totals[1]);
    atomic_min(&totals[2], value);
    atomic_max(&totals[3], value);
    atomic_min((global uint *)&totals[4], (uint)value | 1);
    atomic_max((global uint *)&totals[5], (uint)value);
    atomic_and(&totals[6], ~(1 << i / 256));
    atomic_or(&totals[7], 1 << i / 256);
    atomic_xor(&totals[8], value);
}

kernel void draw_tickets(__distributed int *counter, __distributed int *out)
{
    int ticket = atomic_inc(counter);
    out[ticket] = ticket;
}

kernel void add_and_flip(__distributed int *counter)
{
    atomic_add(counter, 2);
    atomic_xor(counter, 1);
}

kernel void reach_too_far(__distributed const int *in __reads(own + halo(2)),
                          __distributed int *out __writes(own))
{
    size_t count = get_global_size(0);
    out[get_global_id(0)] = in[(get_global_id(0) / 2 + count - 1) % count];
}

typedef struct {
    ulong answers[4][5];
    char odd_size[8];
} record;

void ask(ulong *answers, uint d)
{
    answers[0] = get_global_id(d);
    answers[1] = get_group_id(d);
    answers[2] = get_global_size(d);
    answers[3] = get_num_groups(d);
    answers[4] = get_global_offset(d);
}

kernel void introduce(__distributed record *out __writes(own))
{
    record mine = {0};
    for (uint d = 0; d < 4; d++)
        ask(mine.answers[d], d);
    out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
        get_global_id(0)] = mine;
}

kernel void look_up(global const int *table, __distributed int *out __writes(own))
{
    out[get_global_id(0)] = table[get_global_id(0)];
}

kernel void copy_out(__distributed const int *in __reads(own), global int *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}
