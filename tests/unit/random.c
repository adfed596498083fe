#include "unit.h"

// From Java's SplittableRandom(1234567).nextLong(), which is the same generator.
TEST(known_answers)
{
    oclab_random random = {1234567};
    assert_int_equal(oclab_random_next(&random), 6457827717110365317U);
    assert_int_equal(oclab_random_next(&random), 3203168211198807973U);
    assert_int_equal(oclab_random_next(&random), 9817491932198370423U);
}

TEST(a_range_is_uniform_and_includes_both_ends)
{
    int counts[11] = {0};
    oclab_random random = {2};
    for (int i = 0; i < 110000; i++) {
        int value = oclab_random_between(&random, 10, 20);
        assert_true(value >= 10 && value <= 20);
        counts[value - 10]++;
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_true(abs(counts[i] - 10000) < 500); // five standard deviations
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(a_range_is_uniform_and_includes_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
