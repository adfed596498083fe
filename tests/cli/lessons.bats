#!/usr/bin/env bats
# The eight lessons and their harness.

load helpers

DEVICE_LESSONS=(clreduce clscan clcompact clhistogram cltranspose clmatmul)

# oracle LESSON SEED RUNS [OPTION...]
oracle() {
    /usr/bin/python3 -c 'import numpy' 2>/dev/null || skip 'needs python3-numpy'
    /usr/bin/python3 "$ROOT/tests/lesson_oracle.py" "$@"
}

# Every step with the kernels meant for a GPU, and then the last step's kernel for a CPU.
agrees_with_numpy() {
    OCLAB_TUNE_FOR=gpu oracle "$1" 1 12
    OCLAB_TUNE_FOR=cpu oracle "$1" 2 16 --step tuned
}

@test "clreduce and clhistogram agree with NumPy at any size" {
    agrees_with_numpy clreduce
    agrees_with_numpy clhistogram
}

@test "clscan and clcompact agree with NumPy at any size" {
    agrees_with_numpy clscan
    agrees_with_numpy clcompact
}

@test "cltranspose and clmatmul agree with NumPy at any size" {
    agrees_with_numpy cltranspose
    agrees_with_numpy clmatmul
}

@test "ompsort agrees with NumPy on any number of threads" {
    for threads in 1 2 5; do OMP_NUM_THREADS=$threads oracle ompsort "$threads" 8; done
}

@test "omppi gives the midpoint rule on any number of threads" {
    # The rule is too large by 1 / (12 N^2), give or take 1 / N^6.
    for threads in 1 2 7; do
        for size in 40 4097 100000; do
            OMP_NUM_THREADS=$threads quietly omppi --no-timing --size $size --output pi >table
            [ "$(grep -c ' right ' table)" -eq 7 ]
            od -An -tf8 pi | awk -v n=$size '{ error = $1 - atan2(0, -1) - 1 / (12 * n * n) }
                END { exit !(NR == 1 && error < 1e-11 && error > -1e-11) }'
        done
    done
    [ "$(omppi --no-timing --size 1 --step tuned | tail -1)" = 'tuned      right  3.2' ]
}

@test "a look-back that meets no notice works the totals out itself" {
    # With no patience, no group ever reads the board.
    cp "$ROOT"/kernels/{clscan.cl,clcompact.cl,*.h} .
    sed -i 's/define PATIENCE 1000/define PATIENCE 0/' look_back.h
    run -1 cmp -s look_back.h "$ROOT/kernels/look_back.h"
    for lesson in clscan clcompact; do
        for tuning in cpu gpu; do
            OCLAB_TUNE_FOR=$tuning quietly $lesson --no-timing --size 300001 --step tuned --kernel $lesson.cl
        done
    done
}

@test "every ladder runs from plain to tuned, in three to seven steps with an idea each" {
    for lesson in "${DEVICE_LESSONS[@]}" omppi ompsort; do
        hide_drivers
        quietly "$lesson" --list-steps >steps
        [[ $(cut -d' ' -f1 steps | xargs) =~ ^plain(\ [a-z]+){1,5}\ tuned$ ]]
        run -1 grep -vE '^[a-z]+ +[a-z]+ .{15}' steps
        while read -r step _; do grep -q "^| \`$step\` |" "$ROOT/docs/$lesson.md"; done <steps
    done
}

@test "a timed run's rates follow from its times, and its picture is sound" {
    needs xmllint
    quietly clreduce --size 100000 --csv --svg ladder.svg >table
    [ "$(head -1 table)" = step,correct,seconds,rate,unit,limit ]
    awk -F, 'NR > 1 { bytes = $3 * $4 * 1e9; ok += $2 == "yes" && $5 == "GB/s" && $6 > 0 && bytes > 399990 && bytes < 400020 }
        END { exit ok != 5 }' table
    [ "$(xmllint --xpath 'count(//*[local-name()="circle"])' ladder.svg)" -eq 5 ]

    quietly clmatmul --size 20x30x40 --step coalesced --csv >table
    awk -F, 'NR > 1 { flops = $3 * $4 * 1e9; ok += $5 == "GFLOP/s" && flops > 47999 && flops < 48001 } END { exit ok != 1 }' table
    quietly ompsort --size 3000 --svg threads.svg >table
    xmllint --noout threads.svg
    grep -E '^tuned +right +[0-9.]+ +[0-9.]+ +[0-9.]+%$' table
    grep '^The limit is' table
    [ "$(omppi --no-timing --csv --step plain | tail -1)" = plain,yes,,,MFLOP/s, ]
}

# transposer BODY: writes a kernel for cltranspose's plain step.
transposer() {
    echo "kernel void transpose_plain(global const float *in, ulong rows, ulong columns, global float *out)
          { size_t x = get_global_id(0), y = get_global_id(1); if (x < columns && y < rows) { $1 } }" >mine.cl
}

@test "a student's kernel runs as the plain step, and a wrong one is named and not timed" {
    transposer 'out[x * rows + y] = in[y * columns + x];'
    [ "$(quietly cltranspose --no-timing --kernel mine.cl | tail -n +3)" = 'plain      right' ]
    fails 1 "no kernel named 'transpose_tiled'" cltranspose --kernel mine.cl --step tiled

    transposer 'if (x != 2 || y != 1) out[x * rows + y] = in[y * columns + x];'
    fails 1 'row 2, column 1 was never written' cltranspose --kernel mine.cl --size 4x3
    contains "$(last_stderr)" '1 of 12 elements'
    run -1 cltranspose --kernel mine.cl --size 4x3 --csv
    contains "$output" 'plain,no,,,GB/s,'

    # This one is right only from its second round on, and the next only in its first.
    transposer 'out[x * rows + y] = isnan(out[x * rows + y]) ? 9 : in[y * columns + x];'
    fails 1 'row 0, column 0 is 9' cltranspose --kernel mine.cl --size 4x3
    transposer 'out[x * rows + y] = isnan(out[x * rows + y]) ? in[y * columns + x] : 9;'
    fails 1 'row 0, column 0 is 9' cltranspose --kernel mine.cl --size 4x3
}

@test "a product may differ by rounding, but not by a term or by precision" {
    product() {
        echo "kernel void matmul_plain(global const float *a, global const float *b, global float *c, ulong m, ulong k, ulong n)
              { size_t y = get_global_id(0), x = get_global_id(1); if (y >= m || x >= n) return;
                float sum = 0; for ($1) sum += a[y * k + i] * b[i * n + x]; c[y * n + x] = sum * $2; }" >mine.cl
    }
    product 'long i = k - 1; i >= 0; i--' 1
    quietly clmatmul --no-timing --kernel mine.cl --size 9x3000x9
    product 'long i = 1; i < k; i++' 1
    fails 1 'step plain is wrong' clmatmul --no-timing --kernel mine.cl --size 9x3000x9
    product 'long i = 0; i < k; i++' 1.0001f
    fails 1 'step plain is wrong' clmatmul --no-timing --kernel mine.cl --size 9x20x9
}

@test "infinities and NaNs go through a product as IEEE 754 says" {
    # A is the column (1, inf, NaN), and B is the row (0, 2).
    printf '\0\0\x80\x3f\0\0\x80\x7f\0\0\xc0\x7f\0\0\0\0\0\0\0\x40' >factors
    for tuning in cpu gpu; do
        OCLAB_TUNE_FOR=$tuning quietly clmatmul --no-timing --size 3x1x2 --input factors --output c
        [ "$(od -An -tf4 c | xargs | tr -d -)" = '0 2 nan inf nan nan' ]
    done
}

@test "a size that does not fit is refused by name, at once" {
    fails 1 'a size of 1000000000000 needs 3814698 MiB in one buffer' timeout 20 clscan --size 1000000000000
    fails 1 'has room for' timeout 20 clmatmul --size 1000000x1x1000000
    fails 1 'has room for' timeout 20 cltranspose --size 1099511627776x1099511627776
    fails 1 'this computer has room for' timeout 20 ompsort --size 1000000000000
    truncate -s 1T huge
    fails 1 "'huge' is larger than" timeout 20 clhistogram --input huge
}

@test "bad sizes and files are refused, and nothing is lost" {
    fails 1 'out of range' clreduce --size 0
    fails 1 "'1e6' is not a whole number" clreduce --size 1e6
    fails 2 'must have the form MxKxN' clmatmul --size 4x4
    fails 1 'is empty' cltranspose --size 4x
    fails 2 '--step must be plain, tasks, cutoff, merges or tuned' ompsort --step fast
    fails 2 'cannot go with --no-timing' omppi --no-timing --svg a.svg

    echo old >result
    head -c 24 /dev/zero >six
    fails 2 'needs --size RxC' cltranspose --input six --output result
    fails 1 "'six' has 24 bytes, but a size of 2x2 takes 4 elements" cltranspose --input six --size 2x2 --output result
    fails 1 'but a size of 5 takes' ompsort --input six --size 5 --output result
    fails 1 'not a whole number of 4-byte elements' ompsort --input <(echo 12345) --output result
    fails 1 'is empty' ompsort --input /dev/null --output result
    fails 1 'Is a directory' ompsort --input . --output result
    fails 1 'No such file' ompsort --input none --output result
    fails 1 'is a .npy file' ompsort --input <(printf '\x93NUMPY\1\0') --output result
    fails 2 "--output would overwrite 'result', the file of --input" ompsort --input result --output ./result
    fails 2 'the file of --kernel' clreduce --kernel result --output result
    [ "$(cat result)" = old ]
}

@test "the input may come from a pipe, and a seed's input can be saved" {
    printf '\3\0\0\0\4\0\0\0' | clreduce --no-timing --step tuned --input - | grep -x 'tuned *right  7'
    ompsort --no-timing --step plain --seed 5 --save-input five --output sorted
    ompsort --no-timing --step plain --seed 6 --save-input six
    run -1 cmp -s five six
    cmp <(od -An -v -tu4 -w4 five | sort -n) <(od -An -v -tu4 -w4 sorted)
}

@test "each lesson's page has the counts that oclab-inspect gives" {
    needs oclab-inspect oclgrind jq
    for lesson in "${DEVICE_LESSONS[@]}"; do
        size=$(sed -n "s/^oclab-inspect -- $lesson --size \([0-9x]*\) .*/\1/p" "$ROOT/docs/$lesson.md")
        while read -r step _; do
            OCLGRIND_NUM_THREADS=1 oclab-inspect --json costs -- "$lesson" --size "$size" --step "$step" &>report </dev/null
            sums=$(jq -r '[("global", "local") as $space | [.memory[] | select(.space == $space)]
                           | (map(.requests), map(.transactions)) | add // 0] | join(" | ")' costs)
            contains "$(tr -d , <"$ROOT/docs/$lesson.md")" "| $step | $sums |"
        done < <("$lesson" --list-steps)
    done
}

@test "under oclab-inspect a lesson is small and untimed, and names lines as its file does" {
    needs oclab-inspect oclgrind
    oclab-inspect -- cltranspose --step tiled >table 2>report
    cmp table <(cltranspose --step tiled --no-timing)
    line=$(grep -n -m1 '= tile\[x\]\[y\]' "$ROOT/kernels/cltranspose.cl" | cut -d: -f1)
    grep "^Line $line has bank conflicts" report
}
