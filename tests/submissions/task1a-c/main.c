#include "../host.h"

int main(void)
{
    char line[99];
    printf("Please give a step (1-100) > ");
    int n = fgets(line, sizeof line, stdin) ? (int)strtol(line, NULL, 10) : 0;
    if (n < 1 || n > 100) {
        printf("That is not between 1 and 100!\n");
        return -1;
    }

    int values[512] = {0};
    cl_kernel kernel = load_kernel("fill.cl", "fill_sequence");
    clSetKernelArg(kernel, 0, sizeof n, &n);
    cl_mem buffer = buffer_argument(kernel, 1, values, sizeof values);
    launch_and_read(kernel, 512, buffer, values, sizeof values);
    for (int i = 0; i < 512; i++)
        printf("%d, ", values[i]);
    return 0;
}
