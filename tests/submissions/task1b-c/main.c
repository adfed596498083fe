#include "../host.h"
#include <time.h>

int main(void)
{
    int vec1[32], vec2[16], out[128] = {0};
    srand(time(0)); // NOLINT: as students do
    for (int i = 0; i < 32; i++)
        vec1[i] = 10 + rand() % 11; // NOLINT
    for (int i = 0; i < 16; i++)
        vec2[i] = i < 8 ? i + 2 : i - 17;

    cl_kernel kernel = load_kernel("kernels/vectors.cl", "select_vectors");
    buffer_argument(kernel, 0, vec1, sizeof vec1);
    buffer_argument(kernel, 1, vec2, sizeof vec2);
    launch_and_read(kernel, 4, buffer_argument(kernel, 2, out, sizeof out), out, sizeof out);

    const char *names[] = {"V", "V1", "V2", "Results"};
    for (int i = 0; i < 128; i++) {
        if (i % 32 == 0)
            printf("\n--- Work item #%d ---", i / 32);
        if (i % 8 == 0)
            printf("\n%s =", names[i / 8 % 4]);
        printf("\t%d", out[i]);
    }
    return 0;
}
