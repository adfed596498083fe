// Work-item 37 goes `astray` elements too far, by one of several forms of access.

typedef struct tagged {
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
    global struct tagged *__restrict boxes = (global box *)out;
    global int(*rows)[4] = (global int(*)[4])out;
    if (form == 9)
        boxes[far + 3].value += 0;
    if (form == 10)
        rows[(far + 3) / 4][0] += 0;
    if (form == 11)
        sum += (int)frexp(1.0F, &out[far + 3]);
    for (int *cursor = own; cursor < own + 1; cursor++) // not the global pointer of that name
        sum += *cursor + *(own + (&(out[far + 4]) - out) % 2);
    {
        int out[1] = {0};
        sum += out[0];
    }
    out[i] = sum;
}

kernel void store(__distributed int *out, int divisor)
{
    out[2] = 256 * (1 + (int)get_global_id(0) / divisor);
}
