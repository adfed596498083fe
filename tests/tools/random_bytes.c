// random_bytes SEED COUNT: the same noise on every run.
#include <oclab/base.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        oclab_fail("usage: random_bytes SEED COUNT");
    oclab_random random = {(uint64_t)oclab_integer("the seed", argv[1], 0, LLONG_MAX)};
    for (long long left = oclab_integer("the count", argv[2], 0, LLONG_MAX); left > 0; left -= 8) {
        uint64_t bits = oclab_random_next(&random);
        fwrite(&bits, 1, left < 8 ? (size_t)left : 8, stdout);
    }
    oclab_flush();
    return 0;
}
