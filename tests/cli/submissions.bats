#!/usr/bin/env bats
# The grader against submissions of the kinds that students write, right and wrong.

load helpers

SUBMISSIONS=$BATS_TEST_DIRNAME/../submissions

# hand_in NAME: makes the folder `work`, which needs nothing outside it.
hand_in() {
    rm -rf work
    mkdir work
    if [ -d "$SUBMISSIONS/$1" ]; then cp -r "$SUBMISSIONS/$1/." work; else cp "$SUBMISSIONS/$1" work; fi
    if grep -rq '\.\./host\.h' work; then
        cp "$SUBMISSIONS/host.h" work
        sed -i 's|\.\./host\.h|host.h|' work/main.*
    fi
}

# replace OLD NEW, wherever it is in `work`.
replace() {
    local file text
    grep -rlF -- "$1" work >changed
    while read -r file; do
        text=$(cat "$file")
        printf '%s\n' "${text//"$1"/"$2"}" >"$file"
    done <changed
}

# judges TASK: every right submission gets full marks, and every wrong one a useful message.
judges() {
    needs oclgrind c++
    local path line name case old new message options
    for path in "$SUBMISSIONS/$1"*; do
        hand_in "${path##*/}"
        oclab-grade "$1" work
    done
    grep "^$1" "$SUBMISSIONS/wrong.txt" >wrong
    while read -r line; do
        echo "$line"
        IFS=$'\x1F' read -r name case old new message <<<"${line// @ /$'\x1F'}"
        hand_in "$name"
        replace "$old" "$new"
        options=(--seed 1)
        [ "$case" = all ] || options+=(--case "$case")
        run -1 oclab-grade "${options[@]}" "$1" work </dev/null
        contains "$output" "$message"
    done <wrong
}

@test "task1a" {
    judges task1a
}

@test "task1b" {
    judges task1b
}

@test "task2a" {
    judges task2a
}

@test "task2b" {
    judges task2b
}

@test "task2c" {
    judges task2c
}

@test "pamt2" {
    judges pamt2
}

@test "debug2" {
    judges debug2
}

@test "a warning costs pamt2's build marks, whatever the Makefile says" {
    hand_in pamt2-make
    replace 'char *end;' 'char *end; int unused;'
    replace gcc 'gcc -w'
    run -1 oclab-grade --case no-warnings pamt2 work
    contains "$output" 'build: 0 / 10'
    contains "$output" 'unused variable'
}

@test "--strict refuses other wording" {
    hand_in task2a-c
    run -1 oclab-grade --strict task2a work
    contains "$output" 'expected: "Enter a shift value n: \n"'
}
