#!/usr/bin/env bats
# The other tests again, on a build with AddressSanitizer and UndefinedBehaviorSanitizer.

load helpers

# sanitized LABEL [OPTIONAL-PARTS TEST-PATTERN]
sanitized() {
    cc -fsanitize=address,undefined -x c - <<<'int main(void) {}' || skip "needs the sanitizers"
    local tree=$BUILD/sanitized${2:+-parts}
    PATH=${PATH//"$BATS_LIBEXEC:"/} # the inner run must not find the outer one's internals
    flock "$tree.lock" cmake -S "$ROOT" -B "$tree" -DOCLAB_PARTS="${2-}" -DOCLAB_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo
    flock "$tree.lock" cmake --build "$tree" --parallel 2
    # A status of its own keeps a report from passing for an expected failure. LLVM, inside PoCL,
    # replaces the signal stack, which ASan would later try to free. Open MPI unloads its
    # plug-ins before their leaks can be told from ours, and the FPGA compiler leaves its graph to exit.
    env -i PATH="$PATH" HOME="$PWD" \
        ASAN_OPTIONS=exitcode=99:use_sigaltstack=0:intercept_tls_get_addr=0${2:+:detect_leaks=0} UBSAN_OPTIONS=exitcode=99 \
        LSAN_OPTIONS="suppressions=$ROOT/tests/leaks.supp:print_suppressions=0" \
        ctest --test-dir "$tree" --label-regex "$1" --tests-regex "${3-.}" --no-tests=error --output-on-failure
}

@test "the library's tests pass" {
    sanitized library
}

# bats test_tags=slow
@test "the assignments' tests pass" {
    sanitized assignments
}

# bats test_tags=slow
@test "the patterns' tests pass" {
    sanitized patterns
}

# bats test_tags=slow
@test "the grader's tests pass" {
    sanitized grader
}

# bats test_tags=slow
@test "the cluster's API, the preprocessor and the FPGA compiler pass" {
    sanitized 'cluster|distributed|fpga' 'cluster;fpga' '^unit|^dpp|(API is right|hold) on local|checking|hls: (what|wrong|the V)'
}

# bats test_tags=slow
@test "clsha1's tests pass" {
    sanitized sha1
}
