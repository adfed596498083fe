// The kernels of stores.c. In each race, the first work-item stores the value at the start of `in`,
// and the last the one that lies SECOND bytes further on.
enum { SECOND = 512 };

#define RACE(name, statement)                                                                      \
    kernel void name(global const uchar *in, global uchar *out)                                    \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        global const uchar *from = in + (i == 0 ? 0 : SECOND);                                     \
        if (i == 0 || i == get_global_size(0) - 1) {                                               \
            statement;                                                                             \
        }                                                                                          \
    }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a type
#define ASSIGN(type) RACE(assign_##type, *(global type *)out = *(global const type *)from)

typedef struct {
    int id, score;
} pair;

typedef struct {
    int x, y, z;
} triple;

typedef struct {
    long values[32];
} large;

typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
} packed;

ASSIGN(ushort)
ASSIGN(uchar4)
ASSIGN(float4)
ASSIGN(long16)
ASSIGN(pair)
ASSIGN(triple)
ASSIGN(large)
RACE(assign_private_pair, pair made; made.id = from[0]; made.score = from[7] << 24;
     *(global pair *)out = made)
RACE(assign_packed_member, ((global packed *)out)->value = *(global const uint *)from)
RACE(store_aligned_vector, vstore8(vload8(0, from), 0, out))
RACE(store_odd_vector, vstore3(vload3(0, from), 0, out))

kernel void copy_by_group(global const uchar *in, global uchar *out)
{
    local uint2 value;
    size_t i = get_global_id(0);
    value = *(global const uint2 *)(in + (i == 0 ? 0 : SECOND));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0 || i == get_global_size(0) - 1) {
        event_t copied = async_work_group_copy((global uint2 *)out, &value, 1, 0);
        wait_group_events(1, &copied);
    }
}

// Each of the rest sets every int to its place plus 1. The two halves of the launch take turns.

kernel void fill_lanes(global const uchar *in, global int4 *out)
{
    (void)in;
    int half_way = (int)get_global_size(0) / 2, i = (int)get_global_id(0) % half_way;
    if ((int)get_global_id(0) < half_way) {
        out[i].even = (int2)(4 * i + 1, 4 * i + 3);
    } else {
        out[i].y = 4 * i + 2;
        out[i].w += 4 * i + 4;
    }
}

kernel void fill_members(global const uchar *in, global pair *out)
{
    (void)in;
    int half_way = (int)get_global_size(0) / 2, i = (int)get_global_id(0) % half_way;
    for (int k = 2 * i; k < 2 * i + 2; k++) {
        if ((int)get_global_id(0) < half_way)
            out[k].id = 2 * k + 1;
        else
            out[k].score = 2 * k + 2;
    }
}

// What is loaded only to go into a structure must travel too.
kernel void fill_pairs(global const int *in, global pair *out)
{
    int half_way = (int)get_global_size(0) / 2, i = (int)get_global_id(0);
    int k = i % half_way * 2 + i / half_way;
    out[k] = (pair){in[2 * k], in[2 * k + 1]};
}
