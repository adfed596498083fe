#!/usr/bin/env bats
# task1a, the bare host and task1b.

load helpers

drawn_values() {
    sed -n 's/^v *://p' "$1" | xargs
}

@test "task1a is right for all 100 inputs" {
    for n in $(seq 100); do quietly task1a "$n" | cmp - <(expected_sequence "$n"); done
}

@test "the bare host prints what task1a does" {
    quietly bare_host 37 | cmp - <(expected_sequence 37)
}

@test "results do not depend on the work-group size" {
    export POCL_MAX_WORK_GROUP_SIZE=1
    quietly task1a 9 | cmp - <(expected_sequence 9)
    quietly task1b --seed 9 >out
    expected_vectors "$(drawn_values out)" | cmp - out
}

@test "task1b switches branch between 17 and 18 in every position" {
    for position in $(seq 0 7); do
        values=()
        for _ in $(seq 32); do values+=(17); done
        values[position]=18
        values[24 + position]=18
        quietly task1b --values "${values[*]}" | cmp - <(expected_vectors "${values[*]}")
    done
}

@test "task1b's seed gives the documented values" {
    # From Java's SplittableRandom(42): 10 + nextLong() modulo 11, unsigned.
    quietly task1b --seed 42 | cmp - <(expected_vectors '19 15 12 11 12 19 17 12 20 20 12 14 18 14 20 15 11 19 14 13 17 16 14 18 12 15 11 20 20 20 11 14')
}

@test "task1b draws new values from 10 to 20 on each run" {
    for run in 1 2; do
        quietly task1b >"out$run"
        expected_vectors "$(drawn_values "out$run")" | cmp - "out$run"
        [[ "$(drawn_values "out$run") " =~ ^((1[0-9]|20)\ ){32}$ ]]
    done
    [ "$(drawn_values out1)" != "$(drawn_values out2)" ]
}

@test "a wrong --kernel is stopped at its first wrong value, and none is printed" {
    sed 's/3 + i \* step/i < 500 ? 3 + i * step : 0/' "$ROOT/kernels/task1a.cl" >a.cl
    run -1 task1a --kernel a.cl 2
    [ "$output" = 'task1a: the kernel is wrong: output[500] is 0, not 1003' ]

    sed 's/v > 17/v >= 17/' "$ROOT/kernels/task1b.cl" >b.cl
    run -1 task1b --kernel b.cl --values "$(seq 32)"
    [ "$output" = 'task1b: the kernel is wrong: in work-item 2, results.s0 is 2, not -9' ]
    sed 's/v2.lo/v2.hi/' "$ROOT/kernels/task1b.cl" >b.cl
    fails 1 'in work-item 0, results.s4 is -5, not -9' task1b --kernel b.cl --values "$(seq 32)"
}

@test "task1b refuses bad values" {
    fails 1 'needs 32 integers, but has 31' task1b --values "$(seq 31)"
    fails 1 'needs 32 integers, but has 33' task1b --values "$(seq 33)"
    fails 1 "'x' is not a whole number" task1b --values "x $(seq 31)"
    fails 1 'out of range' task1b --values "2147483648 $(seq 31)"
    fails 1 "the seed 'x'" task1b --seed x
    fails 2 'not both' task1b --seed 1 --values "$(seq 32)"
}
