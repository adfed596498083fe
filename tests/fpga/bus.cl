// Kernels that need a bus, for what the random ones leave out.

kernel void vector_add(global const int *a, global const int *b, global int *sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
dot_product(global const int *a, global const int *b, global int *result, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    *result = sum;
}

// Long bursts in both directions, scattered writes, and reads of what has just been written.
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
traffic(global const uint *in, global uint *out, global uchar *marks, uint count, ulong salt)
{
    for (uint i = 0; i < count; i++)
        out[i] = in[i] + (uint)salt;
    for (uint i = 0; i < count / 8; i++)
        marks[in[i] % 9000] += 1 + (salt >> 32);
    for (uint i = 0; i + 40 < count; i++)
        out[i + 40] ^= out[i];
}

typedef struct {
    short step;
    int limit;
} rule;

// It leaves two loops at once, by either of two ways.
int find(global const int *values, int rows, int wanted)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column <= row; column++) {
            if ((values[8 * row + column] & 15) == wanted)
                return 8 * row + column;
            if (values[column] % 11 == row)
                goto missing;
        }
    }
missing:
    return -1;
}

kernel void oddities(global const int *values, global int *out, global const int *optional,
                     rule given)
{
    local int total, counts[4];
    int id = (int)get_global_id(0), local_id = (int)get_local_id(0);
    if (local_id < 4)
        counts[local_id] = total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(counts + (values[id] & 3));
    atomic_min(&total, values[id]);
    barrier(CLK_LOCAL_MEM_FENCE);

    global const int *next = values + id;
    while (next < values + 64 && *next % 3 != 0)
        next += 1 + (given.step & 3);
    int sum = (int)(next - values) + find(values, id & 7, id & 15) + given.limit;
    out[id] = sum + counts[id & 3] + (total & 255) + (optional ? *optional & 1 : 7);
}
