#!/usr/bin/env bats
# Every kernel under Oclgrind, which reports bad accesses, races and API errors on stderr.

load helpers

simulate() {
    oclgrind --data-races --uniform-writes --check-api "$@"
}

# clean COMMAND...: no report, and the same stdout as on the real driver, with both tunings.
clean() {
    needs oclgrind
    "$@" >expected
    for tuning in cpu gpu; do OCLAB_TUNE_FOR=$tuning quietly simulate "$@" | cmp - expected; done
}

@test "a race and an overrun are noticed" {
    needs oclgrind
    sed 's/output\[i\]/output[0]/' "$ROOT/kernels/task1a.cl" >race.cl
    fails 0 'data race' simulate task1a --kernel race.cl 1
    sed 's/output\[i\]/output[i + 1]/' "$ROOT/kernels/task1a.cl" >overrun.cl
    fails 0 'Invalid write' simulate task1a --kernel overrun.cl 1
}

@test "task1a and task1b are clean" {
    clean task1a 100
    clean task1b --values "$(seq 32)"
}

@test "the cipher kernels are clean" {
    cp "$ROOT/data/plaintext.txt" .
    for variant in plain tuned; do
        clean task2b --variant "$variant" -3
        clean task2c --variant "$variant"
    done
}

@test "a text of several chunks runs in the simulator" {
    needs oclgrind
    random_bytes 1 100000 >text
    OCLAB_TUNE_FOR=cpu quietly oclgrind task2b --encrypt 0 <text | cmp - <(upper_case <text)
}

@test "pamt2's kernels are clean" {
    clean pamt2 --opencl --no-timing 5040
    clean pamt2 --opencl --no-timing --variant plain 5040
}

@test "the patterns' kernels are clean" {
    clean throot 4 100
    OCLAB_DOUBLES=0 clean throot 4 100
    clean tripack "$ROOT/data/matrix.txt"
    seq 300 >packed
    clean tripack --unpack packed
    clean fgh --size 300 --no-timing
}

@test "the SHA-1 kernels are clean" {
    for length in 0 3 55 56 64 200; do random_bytes "$length" "$length" >"file$length"; done
    clean clsha1 --engine opencl file*
    clean clsha1 --engine opencl file0 file3
    quietly simulate clsha1 --engine opencl --variant plain file* | cmp - <(sha1sum file*)
    quietly simulate one_block <file200 | cmp - <(sha1sum <file200)
}
