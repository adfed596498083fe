#!/usr/bin/env bats
# What ctest makes of a bats test, once tests/Register.cmake has handed it over.

load helpers

# verdict TITLE: from ctest's line about the test.
verdict() {
    sed -nE "s/.*Test +#[0-9]+: suite: $1 \.+[ *]*([A-Za-z]+) .*/\1/p" report
}

@test "a test is skipped only if it skips itself, whatever it prints" {
    allow_inner_bats
    mkdir cli
    cp "$ROOT"/tests/{Register.cmake,Needs.cmake,run_bats.sh} .
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(verdicts NONE)
enable_testing()
find_program(BATS bats)
set(OpenMP_C_FOUND TRUE)
add_library(oclab::opencl INTERFACE IMPORTED)
function(oclab_list_programs result)
endfunction()
include(Register.cmake)
add_bats_tests(suite label)
END
    # Spelled out, these would be taken for tests of this file.
    sed 's/^/@test /' >cli/suite.bats <<'END'
"passes" {|true|}
"skips" {|skip 'needs a tool'|}
"fails" {|false|}
"fails after an inner skip" {|printf '1..1\nok 1 inner # skip needs a tool\n'|false|}
"fails after an unquoted inner skip" {|echo 'ok 1 inner # skip' >&3|false|}
"passes after an inner skip" {|echo '# ok 1 inner # skip' >&3|}
"fails with the status of a skip" {|exit 77|}
"a_twin" {|skip|}
"a twin" {|false|}
'is never found' {|false|}
END
    sed -i 's/|/\n/g' cli/suite.bats
    cmake -B tree
    run ! ctest --test-dir tree
    echo "$output" >report

    [ "$(verdict skips)" = Skipped ]
    for title in passes 'passes after an inner skip'; do [ "$(verdict "$title")" = Passed ]; done
    for title in fails 'fails after an inner skip' 'fails after an unquoted inner skip' \
        'fails with the status of a skip' a_twin "@test 'is never found' \{"; do
        echo "$title"
        [ "$(verdict "$title")" = Failed ]
    done
}
