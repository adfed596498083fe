// lapack_pack N: reads an N by N matrix from stdin, and prints what LAPACK's dtrttp makes of it.
#include <oclab/base.h>

void dtrttp_(const char *triangle, const int *n, const double *matrix, const int *stride,
             double *packed, int *info, size_t triangle_length);

int main(int argc, char **argv)
{
    int n = (int)oclab_integer("N", argv[argc - 1], 1, 1000);
    size_t rows = (size_t)n;
    double *matrix = oclab_allocate(rows * rows, sizeof *matrix);
    double *packed = oclab_allocate(rows * rows, sizeof *packed);

    for (size_t i = 0; i < rows * rows; i++) {
        char word[64];
        if (scanf("%63s", word) != 1)
            oclab_fail("too few values");
        matrix[i % rows * rows + i / rows] = strtod(word, NULL); // Fortran goes by columns
    }
    int info;
    dtrttp_("U", &n, matrix, &n, packed, &info, 1);
    for (size_t k = 0; k < rows * (rows + 1) / 2; k++)
        printf("%.17g\n", packed[k]);

    free(packed);
    free(matrix);
    return info;
}
