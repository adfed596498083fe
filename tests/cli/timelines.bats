#!/usr/bin/env bats
# balance and fgh. How long things took is the machine's business, so only the form is tested.

load helpers

# marks_in HEADING: the marks on each thread's row under the first such heading.
marks_in() {
    grep -m1 -A2 "^$1:" shown | tail -n 2 | cut -d'|' -f2 | tr -d ' '
}

@test "balance gives one checksum at any thread count" {
    for threads in 1 3 60; do
        OMP_NUM_THREADS=$threads quietly balance --no-timing | cmp - "$ROOT/data/cases/balance/checksums/stdout"
    done
}

@test "balance shows who ran what under each schedule" {
    OMP_NUM_THREADS=2 quietly balance >shown
    [ "$(grep -E '^[a-z,0-9]+: [0-9.]+ ms, [0-9]+% idle$' shown | cut -d: -f1 | xargs)" = \
        'static dynamic,1 dynamic,13 guided static dynamic,1 dynamic,1000 guided' ]
    [[ $(marks_in static) =~ ^[a-z]+$'\n'[A-Z]*Z$ ]]
    [ "$(grep -cE '^  thread [01]  \|.{64}\|$' shown)" -eq 16 ]
}

@test "fgh shows each task and each kernel" {
    quietly fgh --size 30001 >shown
    grep -E '^One loop: [0-9.]+ ms' shown
    for way in tasks kernels; do
        [ "$(grep -m1 -A3 "^Three $way: " shown | tail -n 3 | cut -d'|' -f2 | tr -d ' \n' | tr -s fgh)" = fgh ]
    done
}

@test "fgh notices a kernel that disagrees" {
    sed 's/result\[i\] = steps;/result[i] = steps + (i == 7);/' "$ROOT/kernels/fgh.cl" >wrong.cl
    fails 1 'Three kernels: h(55434, 733104) is' fgh --size 10 --kernel wrong.cl --svg out.svg
    [ ! -e out.svg ]
}

@test "--svg writes well-formed drawings, with a bar for every job" {
    needs xmllint
    OMP_NUM_THREADS=3 quietly balance --svg balance.svg
    quietly fgh --size 1000 --no-timing --svg fgh.svg
    bars() { xmllint --xpath 'count(//*[local-name()="rect" and @x and @fill!="#f0f0f0"])' "$1"; }
    [ "$(bars balance.svg)" -eq $((4 * 52 + 4 * 3)) ]
    [ "$(bars fgh.svg)" -ge 7 ]
    fails 1 "cannot write 'absent/out.svg'" balance --svg absent/out.svg
}
