// What the random kernels leave out: tables, structures, helpers, switch, shuffles and neighbours.

typedef struct {
    uchar tag;
    int values[2];
} record;

constant uchar primes[11] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
constant record defaults[2] = {{1, {-5, 6}}, {2, {7, 0}}};

int spoil(record own, int *count)
{
    if (own.tag == 1)
        return own.values[0];
    own.values[1] += ++*count;
    return own.values[1];
}

static inline int first_set(uint bits)
{
    int i = 0;
    while (i < 6) {
        if (!(bits >> i++ & 1))
            continue;
        return i;
    }
    return -1;
}

kernel void features(global const uchar *bytes, global int *in_place, constant int4 *shared,
                     global short *out, short2 pair)
{
    int id = (int)get_global_id(0);
    uchar left = id > 0 ? bytes[4 * id - 1] : 0;
    uchar4 four = vload4(id, bytes);
    record chosen = defaults[four.x & 1];
    int count = 0, sum = spoil(chosen, &count) + chosen.values[four.y & 1] + count;
    int zeros[8] = {0};
    zeros[four.z & 7] = primes[four.w % 11];

    switch (four.y >> 6) {
    case 0:
        sum += first_set(left);
        break;
    case 1:
        sum += mad24(four.x, (int)four.y, 3);
        __attribute__((fallthrough));
    case 2:
        sum -= all(four > (uchar)9) + (int)get_global_size(0);
        break;
    default:
        sum ^= shuffle(*shared, convert_uint4(four)).z / 8;
    }
    int partly[4] = {1, 0, 2, 3};
    if (four.w & 4)
        partly[1] = four.x;
    for (int i = 0; i < 8 && i < (four.z & 3); i++)
        sum += partly[i];
    for (int i = 4 * id; i < 4 * id + 4; i++)
        sum += bytes[i];
    for (global const uchar *next = bytes + 4 * id, *end = next + 3; next < end;)
        sum ^= *next++;
    in_place[id] ^= sum + zeros[3];
    if (in_place[id] & 1)
        return;
    short3 three =
        (short3)(as_short2(four), (short)abs_diff(pair.x, (short)upsample(left, four.x)));
    vstore3(three, id, out);
}
