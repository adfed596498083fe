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

kernel void race(__distributed uchar *out)
{
    out[1] = (uchar)get_global_id(0);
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
