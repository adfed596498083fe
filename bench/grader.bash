# shellcheck shell=bash
# Grading a class of lone task2b kernels, a quarter of them wrong. One long run, not a median.

bench_grader() {
    local count=$((100 / SHRINK)) student start
    mkdir class
    for ((student = 0; student < count; student++)); do
        sed "s/% 26/% $((student % 4 ? 26 : 25))/" "$ROOT/tests/submissions/task2b.cl" >"class/$student.cl"
    done
    start=$SECONDS
    oclab-grade --batch class task2b >marks.csv || [ $? -eq 1 ]
    [ "$(grep -c '^"[0-9]*.cl",4,4,' marks.csv)" -eq $((count * 3 / 4)) ] || die 'wrong marks'
    row "oclab-grade, $count task2b kernels" s $((SECONDS - start)) goal 600 '<= 1'
}
