// remainder_loop N: the textbook factor count that pamt2's function1 is measured against.
#include <oclab/base.h>

int main(int argc, char **argv)
{
    long long n = oclab_integer("N", argv[argc - 1], 2, LLONG_MAX - 1);

    double start = oclab_now();
    long long factors = 1;
    for (long long d = 2; d <= n; d++)
        if (n % d == 0)
            factors++;
    printf("Number of factors: %lld\n", factors);
    printf("Completed in %f sec\n", oclab_since(start));
    return 0;
}
