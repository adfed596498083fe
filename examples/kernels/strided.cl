// Copies every stride-th element of `in`.
kernel void strided(uint stride, global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float value = in[i * stride];
    out[i] = value;
}
