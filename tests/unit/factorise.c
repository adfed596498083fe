#include "unit.h"

#include "pamt2/fast/factorise.h"

static bool is_prime_by_trial(uint64_t n)
{
    for (uint64_t d = 2; d * d <= n; d++)
        if (n % d == 0)
            return false;
    return n > 1;
}

static uint64_t random_prime(oclab_random *random, int bits)
{
    for (;;) {
        uint64_t candidate = oclab_random_next(random) >> (64 - bits);
        if (is_prime_by_trial(candidate))
            return candidate;
    }
}

static int by_value(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

TEST(products_of_random_primes_give_those_primes_back)
{
    prepare_small_primes();
    oclab_random random = {5};
    for (int i = 0; i < 10000; i++) {
        uint64_t chosen[MOST_PRIME_FACTORS], found[MOST_PRIME_FACTORS];
        uint64_t n = 1;
        size_t count = 0;
        for (;;) {
            bool repeat = count > 0 && oclab_random_between(&random, 0, 3) == 0;
            uint64_t p = repeat
                             ? chosen[count - 1]
                             : random_prime(&random, oclab_random_between(&random, 2 + i % 20, 31));
            if (n > INT64_MAX / p)
                break;
            n *= chosen[count++] = p;
        }
        qsort(chosen, count, sizeof *chosen, by_value);
        assert_signed_equal(factorise(n, found), count);
        assert_memory_equal(found, chosen, count * sizeof *found);
    }
}

// Pollard's rho would hide broken curves, at ten times the cost.
TEST(the_curves_split_nearly_every_semiprime)
{
    oclab_random random = {6};
    int split = 0;
    for (int i = 0; i < 200; i++) {
        uint64_t p = random_prime(&random, 31), q = random_prime(&random, 31);
        uint64_t factor = split_by_curves(modulus_of(p * q));
        split += factor == p || factor == q;
    }
    assert_true(split >= 198);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_random_primes_give_those_primes_back),
        cmocka_unit_test(the_curves_split_nearly_every_semiprime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
