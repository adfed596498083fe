#!/usr/bin/env bash
# Usage: run_bats.sh BATS SUITE PATTERN
# Runs the one test of the suite whose title matches, for ctest. Exits 0 if it passed, 77 if it was
# skipped, and else 1. The status of bats decides first, since a test may print anything.
set -uo pipefail

report=$("$1" --tap --print-output-on-failure --filter "$3" "$2")
status=$?
echo "$report"
[ "$status" -eq 0 ] || exit 1

# In TAP, the first line is the plan, which counts the tests. The result of the test comes last.
if [ "${report%%$'\n'*}" != 1..1 ]; then
    echo "Exactly one title of $2 must match $3" >&2
    exit 1
fi
[[ ${report##*$'\n'} != 'ok 1 '*' # skip'* ]] || exit 77
