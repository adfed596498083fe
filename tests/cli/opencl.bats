#!/usr/bin/env bats
# The OpenCL half of the library, seen through task1a.

load helpers

@test "no driver gives a hint, and the programs that need none still run" {
    hide_drivers
    echo text >plaintext.txt
    for command in 'task1a 1' task1b 'task2b 1' task2c 'task1a --list-devices'; do
        fails 1 'no OpenCL platform found (CL_PLATFORM_NOT_FOUND_KHR)' sh -c "$command"
        contains "$(last_stderr)" 'sudo apt install pocl-opencl-icd'
    done
    [ "$(ls -A)" = plaintext.txt ]
    quietly task2a 1
    quietly pamt2 6
    quietly debug2 </dev/null
}

@test "no device and an unwritable cache each get their hint" {
    needs_pocl
    fails 1 'hint: install a driver' env POCL_DEVICES=none task1a 1
    touch file
    fails 1 "cannot write its kernel cache, '$PWD/file/cache'" env POCL_CACHE_DIR="$PWD/file/cache" task1a 1
    quietly env POCL_CACHE_DIR= XDG_CACHE_HOME="$PWD" task1a 1
}

@test "a cold cache prints nothing on stderr" {
    echo text >plaintext.txt
    export POCL_CACHE_DIR=$PWD/cache
    quietly task1b
    quietly task2b 3
    quietly task2c
}

@test "a device is chosen by number, type or name" {
    needs_pocl
    export POCL_DEVICES='pthread basic'
    mapfile -t names < <(task1a --list-devices | sed -E 's/^[0-9]+: (.*) \(CPU, .*/\1/')
    [ "${#names[@]}" -eq 2 ]
    chosen() { task1a --profile "$@" 1 2>&1 >/dev/null | sed -n 's/^device: *//p'; }

    [ "$(chosen)" = "${names[0]}" ]
    [ "$(chosen --device cpu)" = "${names[0]}" ]
    [ "$(chosen --device 1)" = "${names[1]}" ]
    [ "$(chosen --device "${names[1]^^}")" = "${names[1]}" ]
    [ "$(OCLAB_DEVICE=1 chosen)" = "${names[1]}" ]
    [ "$(OCLAB_DEVICE=1 chosen --device 0)" = "${names[0]}" ]
    for choice in 2 -1 gpu abacus; do
        fails 1 "no OpenCL device matches '$choice'" task1a --device "$choice" 1
        contains "$(last_stderr)" "1: ${names[1]}"
    done
}

@test "--profile reports on stderr and leaves stdout alone" {
    task1a --profile 4 2>report | cmp - <(expected_sequence 4)
    for row in build transfer kernel; do grep -E "^$row: +[0-9.]+ ms" report; done
    grep '^kernel: .* in 1 command$' report
}

@test "--kernel replaces the source, however the file was saved" {
    sed 's/3 + i \* step/3 + 2 * i * step/' "$ROOT/kernels/task1a.cl" >plain.cl
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' plain.cl; } >'note"pad\??).cl'
    iconv -t UTF-16 plain.cl >wide.cl
    for file in *.cl; do quietly task1a --kernel "$file" 1 | cmp - <(expected_sequence 2); done
}

@test "a failed build prints the whole log with the file's line numbers" {
    for line in $(seq 15); do echo "void f$line(void) { missing_$(printf %0900d "$line"); }"; done >bad.cl
    fails 1 "cannot build 'bad.cl' (CL_BUILD_PROGRAM_FAILURE)" task1a --kernel bad.cl 1
    contains "$(last_stderr)" bad.cl:1:
    contains "$(last_stderr)" bad.cl:15:
}

@test "warnings in a --kernel file are shown, on a warm cache too" {
    needs_pocl
    { echo '#warning mind the gap' && cat "$ROOT/kernels/task1a.cl"; } >warns.cl
    for _ in cold warm; do
        fails 0 'mind the gap' task1a --kernel warns.cl 1
        contains "$(last_stderr)" warns.cl:1:
    done
}

@test "a --kernel file that is missing, empty, binary or endless is refused" {
    fails 1 "cannot read 'absent.cl': No such file" task1a --kernel absent.cl 1
    fails 1 'Is a directory' task1a --kernel . 1
    fails 1 'is empty' task1a --kernel /dev/null 1
    fails 1 'not a text file' task1a --kernel /dev/zero 1
    fails 1 'the limit is 4194304 bytes' task1a --kernel <(yes) 1
}

@test "a wrong kernel name lists the kernels" {
    sed s/fill_sequence/fill/ "$ROOT/kernels/task1a.cl" >renamed.cl
    fails 1 "no kernel named 'fill_sequence' (CL_INVALID_KERNEL_NAME); its kernels: fill" \
        task1a --kernel renamed.cl 1
    contains "$(last_stderr)" hint:
}

@test "beginners' mistakes get the error's name, the call site and a hint" {
    while read -r mistake name hint; do
        fails 1 "$name" misuse "$mistake"
        last_stderr | grep -E 'tests/tools/misuse.c:[0-9]+: '
        last_stderr | grep "^hint: .*$hint"
    done <<'END'
argument-size CL_INVALID_ARG_SIZE sizeof
argument-index CL_INVALID_ARG_INDEX fewer parameters
unset-argument CL_INVALID_KERNEL_ARGS every parameter
work-group CL_INVALID_WORK_GROUP_SIZE must divide
buffer CL_INVALID_BUFFER_SIZE limit ([1-9]
END
}
