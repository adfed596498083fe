# shellcheck shell=bash
# What the suites of oclab-hls share.

# shellcheck disable=SC2034 # the suites use it
KERNELS=$ROOT/kernels

# matches ARGUMENT...: simulates, and leaves the output in the file `shown`.
matches() {
    needs verilator
    quietly oclab-hls simulate "$@" >shown
    grep -E '^All [0-9]+ bytes match OpenCL' shown
}

# on_circuit ARGUMENT...: oclab-run, with the simulated circuit as its device.
on_circuit() {
    XDG_CACHE_HOME=$PWD/cache oclab-hls run -- oclab-run "$@"
}

cycles() {
    sed -n 's/.*: \([0-9]*\) cycles.*/\1/p' shown
}

# figure NAME: the first such line of a report in the file `shown`.
figure() {
    sed -n "s/^ *$1  *\([0-9]*\).*/\1/p" shown | head -1
}

# write_kernel BODY [TOP]: makes k.cl, which has TOP on line 1 and BODY on line 5.
write_kernel() {
    printf '%s\nkernel void k(global int *out, global int *in, int n)\n{\nint id = get_global_id(0);\n%s\n}\n' \
        "${2-}" "$1" >k.cl
}

# refused LINE MESSAGE BODY [TOP]
refused() {
    write_kernel "$3" "${4-}"
    fails 1 "$2" oclab-hls compile k.cl -o out
    contains "$(last_stderr)" "k.cl:$1:"
    [ ! -e out ]
}

# summary BODY [OPTION...]: what the compiler says of such a kernel.
summary() {
    write_kernel "$1"
    oclab-hls compile k.cl -o out "${@:2}"
}

# stages BODY [OPTION...]
stages() {
    summary "$@" | sed -n 's/.* in \([0-9]*\) stage.*/\1/p'
}

# unstreamed REASON BODY
unstreamed() {
    summary "$2" | grep -F 'It cannot have streams: k.cl:5: ' | grep -F "$1"
    fails 1 "$1" oclab-hls compile k.cl -o out --interface streams
}
