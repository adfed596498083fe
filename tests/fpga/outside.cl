// Each mode reads or writes element `k` of another kind of array.
constant int small_table[8] = {1, 2, 3}, large_table[64] = {4, 5, 6};

kernel void outside(global int *buffer, constant int *factors, local int *scratch, int mode,
                    int writes, long k)
{
    int small[8] = {0}, large[64];
    local int tile[64];
    for (int i = 0; i < 64; i++)
        large[i] = tile[i] = scratch[i % 8] = i;

    int got = 0;
#define USE(array) (writes ? ((array)[k] = 7) : (got = (array)[k]))
    switch (mode) {
    case 0:
        USE(small);
        break;
    case 1:
        USE(large);
        break;
    case 2:
        USE(tile);
        break;
    case 3:
        USE(scratch);
        break;
    case 4:
        USE(buffer);
        break;
    case 5:
        got = factors[k];
        break;
    case 6:
        got = small_table[k];
        break;
    case 7:
        got = large_table[k];
        break;
    }
    buffer[0] = got + small[7] + large[63] + tile[63] + scratch[7];
}
