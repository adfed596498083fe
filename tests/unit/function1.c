#include "unit.h"

#include "pamt2/pamt2.h"

static long long by_definition(long long n, long long lo, long long hi)
{
    if (n <= 1)
        return 0;
    long long factors = 1;
    for (long long d = lo < 2 ? 2 : lo; d < hi; d++)
        factors += n % d == 0;
    return factors;
}

static void check(long long n, long long lo, long long hi)
{
    assert_signed_equal(function1(n, lo, hi), by_definition(n, lo, hi));
    assert_signed_equal(omp_function1(n, lo, hi), by_definition(n, lo, hi));
}

TEST(small_numbers_and_odd_ranges)
{
    for (long long n = -2; n < 40; n++)
        for (long long lo = -1; lo < 8; lo++)
            for (long long hi = -1; hi < n + 4; hi++)
                check(n, lo, hi);
    check(12, LLONG_MIN, 13);
    check(12, LLONG_MAX, LLONG_MIN);
    assert_signed_equal(function1(12, 2, LLONG_MAX), 6);
}

TEST(exact_where_doubles_run_out)
{
    const long long centres[] = {1LL << 52, 1LL << 53, 1LL << 54, LLONG_MAX - 21};
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        for (long long n = centres[i] - 20; n <= centres[i] + 20; n++) {
            check(n, 2, 5000);
            check(n, n / 2 - 50, n / 2 + 50);
            check(n, n - 50, n + 1);
        }
    }
    check(LLONG_MAX, LLONG_MAX - 5000, LLONG_MAX);
}

// A number next to a multiple is the hardest for rounding to tell apart.
TEST(random_multiples_and_their_neighbours)
{
    oclab_random random = {4};
    for (int i = 0; i < 2000; i++) {
        int bits = oclab_random_between(&random, 1, 61);
        int other_bits = oclab_random_between(&random, 1, 62 - bits);
        long long divisor = (long long)(oclab_random_next(&random) >> (64 - bits));
        long long n = divisor * (long long)(oclab_random_next(&random) >> (64 - other_bits));
        long long lo = divisor - oclab_random_between(&random, 0, BLOCK_SIZE + 1);
        check(n + i % 3 - 1, lo, divisor + oclab_random_between(&random, 0, 9));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_numbers_and_odd_ranges),
        cmocka_unit_test(exact_where_doubles_run_out),
        cmocka_unit_test(random_multiples_and_their_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
