# shellcheck shell=bash
# What the helper library adds to the start of a program.

bench_startup() {
    expected_sequence 5 >expected
    race 41 is_expected 'task1a 5' 'bare_host 5'
    row 'task1a, warm cache' ms "$(calc "1e3 * ${RESULT[task1a 5]}")" \
        'bare host' "$(calc "1e3 * ${RESULT[bare_host 5]}")" '<= 1.15'
}
