#!/usr/bin/env bats
# What oclab-hls promises of memory: work-items see each other's accesses in the order that the
# kernel asks for, and an access that OpenCL leaves undefined fails the launch.

load helpers
load hls

# locks_hold KERNEL LOCKS OPTION...: each lock of fences.cl was used, and guarded its sum.
locks_hold() {
    needs verilator
    on_circuit "$ROOT/tests/fpga/fences.cl" --name "$1" --set "locks=zeros:$2" --set "sums=zeros:$2" \
        --set "counts=zeros:$2" --print locks --print sums --print counts "${@:3}" | tee shown
    grep -Ex "locks:( 0){$2}" shown
    grep -Ex "counts:( [1-9][0-9]*){$2}" shown
    [ "$(sed -n 's/^sums://p' shown)" = "$(sed -n 's/^counts://p' shown)" ]
}

# interval BODY [TOP]: the II of the kernel's only loop.
interval() {
    write_kernel "$@"
    oclab-hls compile k.cl -o out --interface bus | sed -n 's/.*: II \([0-9]*\),.*/\1/p'
}

@test "a lock guards its data, by each fence or by volatile accesses, in global and local memory" {
    locks_hold locks 4 --global 64 --local 64
}

@test "a barrier is a fence among groups of one" {
    locks_hold lock_among_groups 1 --global 64 --local 1
}

@test "work-items wait for each other only where a fence or volatile asks for it" {
    [ "$(interval 'out[id] = in[id];')" -eq 1 ]
    for fence in mem_fence read_mem_fence write_mem_fence; do
        [ "$(interval "int x = in[id]; $fence(CLK_GLOBAL_MEM_FENCE); out[id] = x;")" -gt 1 ]
        [ "$(interval "int x = in[id]; $fence(CLK_LOCAL_MEM_FENCE); out[id] = x;")" -eq 1 ]
    done
    [ "$(interval 'int x = in[id]; mem_fence(n); out[id] = x;')" -gt 1 ]

    box='typedef struct { int value; } box;'
    [ "$(interval 'global box *to = (global box *)out; to[id] = to[n];' "$box")" -eq 1 ]
    [ "$(interval 'volatile global box *to = (global box *)out; to[id] = to[n];' "$box")" -gt 1 ]
}
