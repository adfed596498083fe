#!/usr/bin/env bats
# oclab-grade's limits, formats and case files. tests/cli/submissions.bats tests its judgement.

load helpers

# script NAME BODY: an executable submission.
script() {
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# A new assignment with no C in it: double a number.
write_task() {
    mkdir -p cases/double/{two,drawn}
    echo '{"reference": "./reference", "parts": [{"name": "all", "marks": 3}]}' >cases/double/task.json
    script cases/double/reference 'xargs expr 2 \*'
    echo 2 >cases/double/two/stdin
    echo 4 >cases/double/two/stdout
    echo '{{int 10 1000000}}' >cases/double/drawn/stdin
    echo '{"weight": 2}' >cases/double/drawn/case.json
}

@test "the reference programs get full marks, even byte for byte" {
    for task in task1a:2 task1b:5 task2a:2 task2b:4 task2c:2 pamt2:40 debug2:10; do
        quietly oclab-grade --strict "${task%:*}" "$BUILD/bin/${task%:*}" >report || { cat report && false; }
        [ "$(tail -1 report)" = "Total: ${task#*:} / ${task#*:}" ]
    done
    grep -x 'account of the bugs: unmarked (30 marks, for a person to give)' report
}

@test "a new assignment needs only data, and a memorised answer fails" {
    write_task
    oclab-grade --cases cases double cases/double/reference
    script "it's memorised" 'echo 4'
    run -1 oclab-grade --cases cases double "it's memorised"
    contains "$output" 'Total: 1 / 3'

    first=$(grep -A6 '^FAIL' <<<"$output")
    run -1 eval "$(sed -n 's/.*to reproduce: //p' <<<"$output")"
    [ "$(grep -A6 '^FAIL' <<<"$output")" = "$first" ]
    [ "$(cat kept/drawn/case/stdout)" -eq $((2 * $(cat kept/drawn/case/stdin))) ]
}

@test "a submission that misbehaves fails, leaves nothing behind, and gets valid reports" {
    needs jq xmllint
    write_task
    mkdir scratch
    cp "$(command -v sleep)" scratch/straggler
    export STRAGGLER=$PWD/scratch/straggler
    while IFS='|' read -r message body; do
        script bad "$body"
        for format in json gradescope junit; do
            TMPDIR=$PWD/scratch fails 1 '' sh -c "oclab-grade --cases cases --case two --format $format \
                --time-percent $([ "$message" = 'did not finish' ] && echo 1 || echo 200) double bad >$format"
        done
        contains "$(jq -r '.checks[0].message' json)" "$message"
        jq -e '.score == 0 and .tests[0].max_score == 3' gradescope
        [ "$(xmllint --xpath 'count(//failure)' junit)" -eq 1 ]
        [ "$(ls -A scratch)" = straggler ]
        [ -z "$(find /proc/[0-9]*/exe -lname "$STRAGGLER" 2>/dev/null)" ]
    done <<'END'
did not finish|trap '' TERM; while :; do :; done
left a process running|echo 4; setsid "$STRAGGLER" 60 &
more than 64 processes|for _ in {1..100}; do "$STRAGGLER" 60 & done; wait
printed more than 1 MiB|exec yes
more than 2048 MiB|exec dd if=/dev/zero of=/dev/null bs=3G count=9
crashed: Segmentation fault|mkdir -p a/b; chmod 0 a; kill -SEGV $$
crashed: File size|exec cat /dev/zero >big
not valid UTF-8|printf '4\xFF\xED\xA0\x80<&\x00\xEF\xBF\xBF'
"5\x1B[2J\t\u00A0]]>\r\n"|printf '5\e[2J\t\xC2\xA0]]>\r\n'
END
}

@test "a class goes into one CSV, where names stay text" {
    mkdir -p class/{=1+1,'Ng, "Al"',empty}
    cp "$ROOT/kernels/task2b.cl" class/=1+1
    touch class/=1+1/old.cl
    sed 's/>= (uchar)26/> (uchar)26/' "$ROOT/kernels/task2b.cl" >'class/Ng, "Al"/mine.cl'
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$ROOT/kernels/task2b.cl"; } >class/windows.cl
    run -1 oclab-grade --seed 5 --batch class task2b
    [ "${lines[0]}" = 'submission,score,out of,"program (4)",seed,failed checks' ]
    [ "${lines[1]}" = "\"'=1+1\",4,4,4,5,\"\"" ]
    [[ ${lines[2]} == '"Ng, ""Al""",'[0-3]*shift-right* ]]
    [ "${lines[3]}" = '"empty",0,4,0,5,"build"' ]
    [ "${lines[4]}" = '"windows.cl",4,4,4,5,""' ]
}

@test "a failure of the grading itself exits 2" {
    write_task
    fails 2 'The tasks are: debug2 pamt2 task1a' oclab-grade task9 .
    fails 2 "cannot find 'absent'" oclab-grade task2a absent
    fails 2 'no case nine applies' oclab-grade --case nine task2a "$BUILD/bin/task2a"
    OCL_ICD_VENDORS=$PWD fails 2 'no OpenCL platform' oclab-grade task1b "$ROOT/kernels/task1b.cl"
    echo '{"wieght": 2}' >cases/double/drawn/case.json
    fails 2 'unknown key: wieght' oclab-grade --cases cases double cases/double/reference
}

@test "the Gradescope zip builds and grades by itself" {
    needs zip unzip jq
    oclab-grade --gradescope-zip autograder.zip task2b
    unzip -q autograder.zip -d source
    mkdir submission
    export AUTOGRADER=$PWD OCLAB_NO_INSTALL=1
    source/setup.sh

    cp "$ROOT/kernels/task2b.cl" submission
    source/run_autograder
    jq -e '.score == 4 and ([.tests[].max_score] | add | round) == 4' results/results.json
    echo 'not a kernel' >submission/task2b.cl
    source/run_autograder
    jq -e '.score == 0 and (.tests[0].output | contains("task2b.cl:1:"))' results/results.json
}
