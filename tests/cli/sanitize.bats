#!/usr/bin/env bats
# Runs other labels' tests a second time, on programs that are built with AddressSanitizer and
# UndefinedBehaviorSanitizer.

load helpers

# build_sanitized TREE OPTIONAL-PARTS CTEST-OPTION...: builds what those tests need. The tests of
# this file share the tree, so they take turns, and only the first configures it.
build_sanitized() {
    local targets
    {
        flock 9
        [ "$1/programs.tsv" -nt "$BUILD/programs.tsv" ] ||
            cmake -S "$ROOT" -B "$1" -DOCLAB_PARTS="$2" -DOCLAB_SANITIZE=ON \
                -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_RULE_MESSAGES=OFF \
                -DOCLAB_POCL_CACHE="$POCL_CACHE_DIR"
        read -ra targets < <(BUILD=$1 targets_for_tests "${@:3}")
        [ "${#targets[@]}" -eq 0 ] || cmake --build "$1" --parallel 2 --target "${targets[@]}"
    } 9>"$1.lock"
}

# sanitized LABEL [OPTIONAL-PARTS TEST-PATTERN]
sanitized() {
    cc -fsanitize=address,undefined -x c - <<<'int main(void) {}' || skip "needs the sanitizers"
    local tree=$BUILD/sanitized${2:+-parts} choice=(--label-regex "$1" --tests-regex "${3-.}")
    allow_inner_bats
    build_sanitized "$tree" "${2-}" "${choice[@]}"
    # A status of its own keeps a report from passing for an expected failure. LLVM, inside PoCL,
    # replaces the signal stack, which ASan would later try to free. Open MPI unloads its
    # plug-ins before their leaks can be told from ours, and the FPGA compiler leaves its graph to exit.
    # Some tests put a library of their own in LD_PRELOAD, ahead of ASan's.
    local options=exitcode=99:use_sigaltstack=0:intercept_tls_get_addr=0:verify_asan_link_order=0
    env -i PATH="$PATH" HOME="$PWD" ${CCACHE_DIR:+"CCACHE_DIR=$CCACHE_DIR"} \
        ASAN_OPTIONS=$options${2:+:detect_leaks=0} UBSAN_OPTIONS=exitcode=99 \
        LSAN_OPTIONS="suppressions=$ROOT/tests/leaks.supp:print_suppressions=0" \
        ctest --test-dir "$tree" "${choice[@]}" --no-tests=error --output-on-failure
}

@test "the library's tests pass" {
    sanitized library
}

@test "the assignments' tests pass" {
    sanitized assignments
}

@test "the data files' tests pass" {
    sanitized '^data$'
}

@test "the patterns' tests pass" {
    sanitized patterns
}

@test "the grader's tests pass" {
    sanitized grader
}

# bats test_tags=slow
@test "the cluster's API, the preprocessor and the FPGA compiler pass" {
    sanitized 'cluster|distributed|fpga' 'cluster;fpga' '^unit|^dpp|(API is right|hold) on local|checking|spread: (launches|a random)|hls: (what|wrong|the V)|hls_bus: (each|the V)'
}

@test "clsha1's tests pass" {
    sanitized sha1
}

@test "the lessons' tests pass" {
    sanitized lessons '' 'omp|student|refused|timed run'
}
