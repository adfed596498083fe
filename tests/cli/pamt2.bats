#!/usr/bin/env bats

load helpers

@test "counts match factor at 1, 3 and 8 threads" {
    mapfile -t numbers < <(
        seq -2 30
        seq 4095 4099
        printf '%s\n' 8081 420420 16801801 246813607
        shuf -n 20 -i 1-5000000 --random-source <(random_bytes 1 999)
    )
    expected_factors "${numbers[@]}" >expected
    for threads in 1 3 8; do
        OMP_NUM_THREADS=$threads quietly pamt2 --no-timing "${numbers[@]}" | cmp - expected
    done
}

# bats test_tags=slow
@test "counts match factor past 32 bits" {
    numbers=(4294967291 8589934590 8589934592)
    quietly pamt2 --no-timing "${numbers[@]}" | cmp - <(expected_factors "${numbers[@]}")
}

@test "the thread count is the real team's" {
    OMP_NUM_THREADS=3 pamt2 6 | grep -x 'Num of threads = 3'
    OMP_NUM_THREADS=8 OMP_THREAD_LIMIT=2 pamt2 6 | grep -x 'Num of threads = 2'
}

@test "--no-timing drops three kinds of line and nothing else" {
    pamt2 0 12 | grep -Ev '^(Completed in|Num of threads|\*\*\* function1 Speed-up: [0-9.]+ \*\*\*)' |
        cmp - <(pamt2 0 12 --no-timing)
}

@test "an empty or overflowing negative argument is skipped" {
    for text in '' -99999999999999999999 -3x 1.5; do
        fails 0 $'\nSkipping '"$text"$'\nnot a valid long long int' pamt2 "$text"
    done
}
