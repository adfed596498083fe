// What the grader overlooks in a program's output, and what it must not.
#include "unit.h"

#include "compare/compare.h"

static comparison compare(const char *expected, const char *got, const char *input, leniency rules)
{
    rules.free_text = LIST("^Enter.*");
    learn_expected(&rules, as_bytes(expected));
    learn_expected(&rules, as_bytes("5 is not prime\n"));
    return compare_loosely("stdout", as_bytes(expected), as_bytes(got), as_bytes(input), &rules);
}

TEST(each_output_gets_its_verdict)
{
    const struct {
        const char *expected, *got;
        bool agrees;
    } rows[] = {
        {"4\n", "Doubler 1.0\nThe answer is 4\nBye\n", true},
        {"4\n", "2 doubled is 4\n", true},
        {"-4\n", "\x1B[92m-4\x1B[0m\n", true},
        {"4\n", "3 4\n", false},
        {"4\n", "3\n4\n", false},
        {"4\n", "maybe 3\nmaybe 4\nmaybe 5\n", false},
        {"4\n", "-4\n", false},
        {"4\n", "", false},
        {"", "4\n", false},
        {"7 is prime\n", "Checking...\n7 IS PRIME!\n", true},
        {"7 is prime\n", "7 is not prime\n", false},
        {"7 is prime\n", "7 is not prime\n7 is prime\n", false},
        {"7 is prime\n", "7 is prime\n7 is not prime\n", false},
        {"Sum: 565.812345\n", "Sum: 565.812\n", true},
        {"Sum: 565.812345\n", "Sum: 565.8\n", false},
        {"Sum: 3\n", "Sum: 3.0\n", true},
        {"9007199254740993\n", "9007199254740992\n", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!compare(rows[i].expected, rows[i].got, "2\n", (leniency){0}).difference !=
            rows[i].agrees)
            fail_msg("the wrong verdict for %s", rows[i].got);
}

TEST(a_tolerance_is_relative_unless_it_says_otherwise)
{
    assert_null(compare("100.0 0.0", "100.9 0", "", (leniency){.tolerance = 0.01}).difference);
    assert_non_null(compare("100.0", "101.1", "", (leniency){.tolerance = 0.01}).difference);
    assert_non_null(compare("0.0", "1e-9", "", (leniency){.tolerance = 0.01}).difference);
    assert_null(compare("0.0", "1e-9", "", (leniency){.absolute_tolerance = 1e-6}).difference);
}

TEST(near_zero_only_the_printed_precision_passes_and_a_small_difference_is_doubted)
{
    const struct {
        const char *expected, *got;
        enum { RIGHT, DOUBTED, WRONG } verdict;
    } rows[] = {
        {"0.000000", "1e-08", RIGHT},
        {"-0.000000", "0.00000049", RIGHT},
        {"0.000000", "0.000001", DOUBTED},
        {"0.000000e+00", "1e-08", DOUBTED},
        {"0", "1e-08", DOUBTED},
        {"3e-09", "-1e-08", DOUBTED},
        {"2e-09", "4e-09", DOUBTED},
        {"3", "3.000001", DOUBTED},
        {"100000.5 0", "100000.5 0.25", DOUBTED},
        {"1.5 0", "1.5 0.25", WRONG},
        {"1.5 0", "1.6 1e-08", WRONG},
        {"0.0", "0.04", WRONG},
        {"1000000 0", "1000000 1", WRONG},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        comparison found = compare(rows[i].expected, rows[i].got, "", (leniency){0});
        if (!found.difference != (rows[i].verdict == RIGHT) ||
            found.may_be_rounding != (rows[i].verdict == DOUBTED))
            fail_msg("the wrong verdict for %s against %s", rows[i].got, rows[i].expected);
    }
    comparison settled = compare("0.000000", "1e-08", "", (leniency){.absolute_tolerance = 1e-9});
    assert_true(settled.difference && !settled.may_be_rounding);
    assert_false(differs_by_rounding(as_bytes("ABC 0"), as_bytes("abc, 0"), &(leniency){0}));
}

static const char *lay_out(const int *values, int count, int layout)
{
    list pieces = LIST("My program, version 2\nOption 0: GPU\nOption 1: CPU\nStep?\n");
    for (int i = 0; i < count; i++) {
        const char *const layouts[] = {
            format("%d ", values[i]),
            format("%d\n", values[i]),
            format("[%d] %d\n", i, values[i]),
            format("Element %d: %d\n\n", i + 1, values[i]),
            format("a[%d]=%d%s", i, values[i], i % 4 == 3 ? "\n" : ", "),
            format("%d\t%d\n", i, values[i]),
            format("Work item %d: array[%d] = %d\n", i + 1, i, values[i]),
            format("%s| %d ", i % 8 ? "" : format("\nRow %d: ", i / 8), values[i]),
        };
        push(&pieces, layouts[layout]);
    }
    push(&pieces, "\nDone in 1234 ms.\n");
    return joined(pieces, "");
}

TEST(in_any_layout_right_values_pass_and_the_first_wrong_one_is_named)
{
    enum { COUNT = 40, LAYOUTS = 8 };
    oclab_random random = {11};
    for (int round = 0; round < 700; round++) {
        size_t mark = pool_mark();
        int values[COUNT + 1], step = oclab_random_between(&random, 1, 9), layout = round % LAYOUTS;
        list wanted = LIST("Enter a step:\n");
        for (int i = 0; i <= COUNT; i++)
            values[i] = round / LAYOUTS % 2 ? 3 + i * step : oclab_random_between(&random, -99, 99);
        for (int i = 0; i < COUNT; i++)
            push(&wanted, format("%d", values[i]));
        const char *expected = joined(wanted, " "), *right = lay_out(values, COUNT, layout);
        if (compare(expected, right, "", (leniency){0}).difference)
            fail_msg("it refused:\n%s", right);
        assert_non_null(
            compare(expected, lay_out(values, COUNT - 1, layout), "", (leniency){0}).difference);

        int at = oclab_random_between(&random, 0, COUNT - 1);
        values[at] += 1000;
        const char *wrong = lay_out(values, COUNT, layout);
        const char *message = compare(expected, wrong, "", (leniency){0}).difference;
        if (!message ||
            !strstr(message, format("is %d, where %d belongs", values[at], values[at] - 1000)))
            fail_msg("%s\nfor:\n%s", message, wrong);
        pool_release(mark);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_output_gets_its_verdict),
        cmocka_unit_test(a_tolerance_is_relative_unless_it_says_otherwise),
        cmocka_unit_test(
            near_zero_only_the_printed_precision_passes_and_a_small_difference_is_doubted),
        cmocka_unit_test(in_any_layout_right_values_pass_and_the_first_wrong_one_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
