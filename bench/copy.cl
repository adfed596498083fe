// The limit for a kernel that reads and writes each byte once.
#if OCLAB_CPU
typedef uint16 words;
#else
typedef uint4 words;
#endif

kernel void copy(global const words *input, global words *output)
{
    output[get_global_id(0)] = input[get_global_id(0)];
}
