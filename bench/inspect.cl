// Three kinds of work for the simulator: local memory, global memory, and arithmetic alone.

kernel void tiled_product(global const float *in, global float *out)
{
    local float left[16][16], right[16][16];
    size_t x = get_local_id(0), y = get_local_id(1), side = get_global_size(0);
    size_t column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (size_t start = 0; start < side; start += 16) {
        left[y][x] = in[row * side + start + x];
        right[y][x] = in[(start + y) * side + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t i = 0; i < 16; i++)
            sum += left[y][i] * right[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * side + column] = sum;
}

kernel void stencil(global const float *in, global float *out)
{
    size_t x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    size_t at = y * side + x;
    if (x > 0 && y > 0 && x + 1 < side && y + 1 < side)
        out[at] = (in[at - 1] + in[at + 1] + in[at - side] + in[at + side]) / 4;
}

kernel void arithmetic(global const float *in, global float *out)
{
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float value = in[at];
    for (int i = 0; i < 200; i++)
        value = 1 / (1 + value * value);
    out[at] = value;
}
