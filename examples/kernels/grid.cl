// Fills a grid so that each element shows its row in the tens, and its column in the ones.
kernel void grid(uint width, uint height, global uint *out)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = 10 * y + x;
}
