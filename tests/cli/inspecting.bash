# shellcheck shell=bash
# For the suites of oclab-run and oclab-inspect.

needs_simulator() {
    needs oclgrind jq
    [ -e "$BUILD/lib/oclab/oclgrind-plugin.so" ] || skip "needs the Oclgrind plugin"
}

# kernel PARAMETERS LINE...: writes k.cl, in which i is the work-item's id.
kernel() {
    printf '%s\n' "kernel void k($1) {" 'size_t i = get_global_id(0);' "${@:2}" '}' >k.cl
}

# inspect STATUS COMMAND...: leaves the files report, report.json and page.html.
inspect() {
    needs_simulator
    local status=0
    oclab-inspect --json report.json --html page.html -- "${@:2}" >output 2>report || status=$?
    cat report
    [ "$status" -eq "$1" ]
}

# inspect_lines STATUS LINE...: a kernel whose body starts on line 3, on 128 work-items in 2 groups.
# Line 1 starts with $HELPERS.
inspect_lines() {
    printf '%s\n' "${HELPERS-}kernel void k(global int *in, global int *out) {" \
        '    int id = get_global_id(0), me = get_local_id(0);' "${@:2}" '}' >k.cl
    inspect "$1" oclab-run k.cl --global 128 --local 64 --set in=iota:4096 --set out=zeros:128
}

inspect_transpose() {
    inspect "$1" oclab-run "${2:-$ROOT/examples/kernels/transpose.cl}" --global 32,8 --local 32,8 \
        --set in=iota:1024 --set out=zeros:1024 "${@:3}"
}

# json_is FILTER VALUE
json_is() {
    diff <(echo "$2") <(jq -c "$1" report.json)
}

# faults_are JSON: each one's kind and lines.
faults_are() {
    json_is '[.faults[] | [.kind] + .lines]' "$1"
}

# The report may wrap the words onto another line.
reports() {
    contains "$(tr -s '\n ' ' ' <report)" "$1"
}
