// Work-item 37 goes `astray` elements too far, by one of several forms of access.

typedef struct {
    int value;
} box;

int through_helper(const __distributed int *values, size_t i)
{
    return values[i];
}

kernel void touch(__distributed const int *in __reads(own(4) + halo(2)),
                  __distributed int *out __writes(own(4)), global const int *table, int form,
                  int astray)
{
    size_t i = 4 * get_global_id(0), far = i + (get_global_id(0) == 37 ? astray : 0);
    const global int *cursor = in + far + 5, *end = &in[1000000];
    int own[2] = {1, 2}, sum = own[i % 2] * *own * (int)(end - in > 0);
    if (form == 0)
        sum += through_helper(in, far + 5);
    if (form == 1)
        sum += *(in + far + 5);
    if (form == 2)
        sum += (int)*cursor++;
    if (form == 3)
        sum += ((const global box *)cursor)->value;
    if (form == 4)
        sum += vload4(far / 4, in + 2 + far % 4).x;
    if (form == 5)
        sum += table[far + 3 + (size_t)(far > i) * 1000];
    if (form == 6)
        atomic_add(&out[far + 3], 0);
    if (form == 7)
        vstore2((int2)0, 0, out + far + 2);
    if (form == 8)
        (out + 3)[far] += 0;
    out[i] = sum;
}
