#include "unit.h"

TEST(each_text_gets_its_status)
{
    const struct {
        const char *text;
        oclab_number_status status;
        long long value;
    } rows[] = {
        {"+007", OCLAB_NUMBER_OK, 7},
        {" \t-3\r\n", OCLAB_NUMBER_OK, -3},
        {"010", OCLAB_NUMBER_OK, 10},
        {"9223372036854775807", OCLAB_NUMBER_OK, LLONG_MAX},
        {"-9223372036854775808", OCLAB_NUMBER_OK, LLONG_MIN},
        {"9223372036854775808", OCLAB_NUMBER_TOO_LARGE, LLONG_MAX},
        {"-9223372036854775809", OCLAB_NUMBER_TOO_SMALL, LLONG_MIN},
        {" ", OCLAB_NUMBER_EMPTY, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        long long value;
        assert_int_equal(oclab_parse_integer(rows[i].text, &value), rows[i].status);
        assert_signed_equal(value, rows[i].value);
    }
}

TEST(almost_numbers_are_malformed)
{
    const char *texts[] = {"12abc", "1.5", "0x10", "1 2", "+", "- 1", "99999999999999999999x"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(oclab_parse_integer(texts[i], &(long long){0}), OCLAB_NUMBER_MALFORMED);
}

TEST(printed_numbers_read_back)
{
    oclab_random random = {1};
    for (int i = 0; i < 10000; i++) {
        long long number = (long long)oclab_random_next(&random) >> i % 64;
        char text[32];
        snprintf(text, sizeof text, "%+lld ", number);
        assert_signed_equal(oclab_integer("it", text, LLONG_MIN, LLONG_MAX), number);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_text_gets_its_status),
        cmocka_unit_test(almost_numbers_are_malformed),
        cmocka_unit_test(printed_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
