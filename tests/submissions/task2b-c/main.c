#include "../host.h"

static char text[1 << 20];

static void convert(cl_kernel kernel, size_t length, int shift, const char *path)
{
    size_t vectors = (length + 15) / 16;
    buffer_argument(kernel, 0, text, 16 * vectors);
    cl_mem output = buffer_argument(kernel, 1, text, 16 * vectors);
    clSetKernelArg(kernel, 2, sizeof shift, &shift);
    launch_and_read(kernel, vectors, output, text, 16 * vectors);

    FILE *file = fopen(path, "wb");
    fwrite(text, 1, length, file);
    fclose(file);
}

int main(void)
{
    char line[99];
    FILE *file = fopen("plaintext.txt", "rb");
    printf("n = ");
    if (!file || !fgets(line, sizeof line, stdin))
        exit(1);
    size_t length = fread(text, 1, sizeof text - 16, file);
    fclose(file);

    int shift = (int)(strtol(line, NULL, 10) % 26 + 26) % 26;
    cl_kernel kernel = load_kernel("shift.cl", "shift_letters");
    convert(kernel, length, shift, "ciphertext.txt");
    convert(kernel, length, 26 - shift, "decrypted.txt");
    return 0;
}
