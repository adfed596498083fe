#!/usr/bin/env bats
# oclab-starter.

load helpers

# kit_works TASK MARKS TELLTALE CASE: the regular expression TELLTALE is in the solution alone,
# and a fresh kit builds but fails CASE.
kit_works() {
    quietly oclab-starter "$1" fresh
    grep -rq TODO fresh
    [ -s fresh/README.md ]
    run -1 grep -rE "$3" fresh --include '*.c' --include '*.cl' --include '*.h'
    run -1 oclab-grade --case "$4" "$1" fresh
    contains "$output" "FAIL $4"

    quietly oclab-starter --solution "$1" solved
    grep -rqE "$3" solved
    run -0 oclab-grade --strict "$1" solved
    contains "$output" "Total: $2 / $2"
}

@test "task1a's kit builds, and scores full marks only when filled in" {
    kit_works task1a 2 'output\[i\] =' drawn
}

@test "task1b's kit builds, and scores full marks only when filled in" {
    kit_works task1b 5 'select\(v|, 10, 20' random-values
}

@test "task2a's kit builds, and scores full marks only when filled in" {
    kit_works task2a 2 'wrapped =|% LETTERS' drawn
}

@test "task2b's kit builds, and scores full marks only when filled in" {
    kit_works task2b 4 'select\(text|% LETTERS|EACH_BYTE' drawn
}

@test "task2c's kit builds, and scores full marks only when filled in" {
    kit_works task2c 2 'shuffle2\(key|look_up' drawn
}

@test "pamt2's kit builds, and scores full marks only when filled in" {
    kit_works pamt2 50 'reduction\(|divisors \+=' drawn
    [ "$(grep -c '^## ' fresh/ANSWERS.md)" -eq 3 ]
}

@test "debug2's kit is mended by its answer key" {
    oclab-starter debug2 kit
    run -1 oclab-grade debug2 kit
    contains "$output" 'Total: 0 / 10'

    oclab-starter --answers debug2 >key
    [ "$(grep -c '^Symptom: .' key)" -eq 8 ]
    [ "$(grep -c '^Reason: .' key)" -eq 8 ]
    while IFS=: read -r file number && read -r before && read -r after; do
        mapfile -t text <"kit/$file"
        contains "${text[number - 1]}" "$before"
        text[number - 1]=${text[number - 1]/"$before"/"$after"}
        printf '%s\n' "${text[@]}" >"kit/$file"
    done < <(sed -nE 's/^(Line|Before|After): +//p' key)
    for file in "$ROOT"/debug2/*.[chs]; do cmp "$file" "kit/${file##*/}"; done
    oclab-grade --strict debug2 kit
}

@test "each of debug2's bugs is caught alone: two by the compiler, six by a game" {
    for bug in $(seq 8); do
        oclab-starter --bug "$bug" debug2 "kit$bug"
        run -1 oclab-grade --seed 1 debug2 "kit$bug"
        if ((bug <= 2)); then contains "$output" 'does not compile'; else contains "$output" ' differs at line'; fi
    done
}

@test "the bug in checkMove shows in the assembly too" {
    needs arm-linux-gnueabihf-gcc qemu-arm
    oclab-starter --bug 4 debug2 kit
    make -C kit CC=arm-linux-gnueabihf-gcc | grep checkMove.s
    qemu-arm -L /usr/arm-linux-gnueabihf kit/debug2 <<<'(0,3)' | cmp - <(expected_game 3)
}

@test "a kit never overwrites a student's work" {
    mkdir kit
    echo mine >kit/main.c
    fails 1 'must be a new or empty folder' oclab-starter task1a kit
    [ "$(cat kit/*)" = mine ]
    fails 1 'The kits are: debug2' oclab-starter task9 other
    [ ! -e other ]
}
