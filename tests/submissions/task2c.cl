__kernel void substitute_letters(__global const uchar16 *in, __global uchar16 *out, uchar16 low,
                                 uchar16 high)
{
    uchar key[32], text[16];
    vstore16(low, 0, key);
    vstore16(high, 1, key);
    vstore16(in[get_global_id(0)], 0, text);
    for (int i = 0; i < 16; i++) {
        if (text[i] >= 'a' && text[i] <= 'z')
            text[i] = key[text[i] - 'a'];
        else if (text[i] >= 'A' && text[i] <= 'Z')
            text[i] = key[text[i] - 'A'];
    }
    out[get_global_id(0)] = vload16(0, text);
}
