#!/usr/bin/env bats
# What oclab-hls promises of memory: work-items see each other's accesses in the order that the
# kernel asks for, and an access that OpenCL leaves undefined fails the launch.

load helpers
load hls

OUTSIDE=("$ROOT/tests/fpga/outside.cl" --global 1 --set buffer=zeros:8 --set factors=iota:8 --set scratch=local:8)
ARRAYS=(small large tile scratch buffer factors small_table large_table) # by its mode
LENGTHS=(8 64 64 8 8 8 8 64)

# locks_hold KERNEL LOCKS OPTION...: each lock of fences.cl was used, and guarded its sum.
locks_hold() {
    needs verilator
    on_circuit "$ROOT/tests/fpga/fences.cl" --name "$1" --set "locks=zeros:$2" --set "sums=zeros:$2" \
        --set "counts=zeros:$2" --print locks --print sums --print counts "${@:3}" | tee shown
    grep -Ex "locks:( 0){$2}" shown
    grep -Ex "counts:( [1-9][0-9]*){$2}" shown
    [ "$(sed -n 's/^sums://p' shown)" = "$(sed -n 's/^counts://p' shown)" ]
}

# both_refuse MESSAGE FILE OPTION...: the launch fails under `simulate` and under `run`.
both_refuse() {
    fails 1 "$1" oclab-hls simulate "${@:2}"
    fails 1 "$1" on_circuit "${@:2}"
}

# body_refused MESSAGE BODY N: with buffers of 8 ints, and 8 work-items.
body_refused() {
    write_kernel "$2"
    both_refuse "line 5 of k $1" k.cl --global 8 --local 4 --set out=zeros:8 --set in=iota:8 --set "n=$3"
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

@test "a read or a write just outside any kind of array fails the launch, and is named" {
    deeds=(read 'wrote to')
    for mode in "${!ARRAYS[@]}"; do
        size=$((4 * LENGTHS[mode]))
        for ((writes = 0; writes <= (mode < 5); writes++)); do
            both_refuse "of outside ${deeds[writes]} byte $size of '${ARRAYS[mode]}', which has $size bytes" \
                "${OUTSIDE[@]}" --set "mode=$mode" --set "writes=$writes" --set "k=${LENGTHS[mode]}"
        done
    done
}

@test "an index fails if it is negative, or so large that the hardware would wrap it" {
    for mode in "${!ARRAYS[@]}"; do
        for k in -1 $((1 << 30)); do
            fails 1 "read byte $((4 * k)) of '${ARRAYS[mode]}'" \
                oclab-hls simulate "${OUTSIDE[@]}" --set "mode=$mode" --set writes=0 --set "k=$k"
        done
    done
}

@test "the last element of each kind of array may be used" {
    needs verilator
    for mode in "${!ARRAYS[@]}"; do
        options=(--set "mode=$mode" --set "writes=$((mode % 2))" --set "k=$((LENGTHS[mode] - 1))" --print buffer)
        on_circuit "${OUTSIDE[@]}" "${options[@]}" | cmp - <(oclab-run "${OUTSIDE[@]}" "${options[@]}")
    done
}

@test "an access is checked however the kernel gets to it" {
    body_refused "read byte -4 of 'in'" 'out[id] = in[id - 1];' 0
    body_refused "read byte 32 of 'in'" 'out[id] = in[id + 1];' 0
    body_refused "read byte 36 of 'in'" 'out[id] = in[9];' 0
    body_refused "wrote to byte 32 of 'out'" 'out[id + n] = 1;' 1
    body_refused "wrote to byte -8 of 'out'" 'out[id + n] = 1;' -2
    body_refused "wrote to byte 16 of 'a'" 'int a[4] = {0}; a[in[id]] = 1; out[id] = a[0];' 0
    body_refused "read byte 32 of 'in'" 'out[id] = vload4(0, in + in[id]).x;' 0
    body_refused "read byte 32 of 'out'" 'atomic_inc(out + n);' 8
    body_refused "read byte 36 of 'in'" 'out[id] = (id < 7 ? out : in)[id < 7 ? id : n];' 9
    body_refused "read byte 40 of 'in'" 'out[id] = in[(int)(in[id] * 2.5f)];' 0
    body_refused "read byte 400 of 'in'" 'out[id] = n; barrier(CLK_GLOBAL_MEM_FENCE); in[id] = in[out[id ^ 1]];' 100
    body_refused 'read a null pointer' 'global int *p = id < n ? in : 0; out[id] = *p;' 7
    body_refused "read byte 2 of 'in', which is misaligned" 'out[id] = *(global int *)((global char *)in + n);' 2
}

@test "an access that no work-item makes is no fault, and checking changes no buffer" {
    write_kernel 'int k = in[id]++; for (int i = 0; i <= id; i++) { if (n) barrier(CLK_LOCAL_MEM_FENCE); out[id] += in[k - i] * 0 + (i < 7 ? 1 : id < 7 ? in[99] : 2); }'
    needs verilator
    on_circuit k.cl --local 8 --set out=zeros:8 --set in=iota:8 --set n=0 --print out --print in >shown
    cmp shown <(printf 'out: 1 2 3 4 5 6 7 9\nin: 1 2 3 4 5 6 7 8\n')
}

# The last work-item overruns by a digest of all that it has computed, and OpenCL says what that is.
@test "the checks follow random kernels to the same index as OpenCL does" {
    for seed in 1 2 3 4 5 6; do
        random_bus_kernel "$seed" >random.cl
        read -ra options < <(sed -n '1s|^//||p' random.cl)
        options+=(--set reals=iota:256 --set real_out=zeros:48 --set spare=local:12)
        sed -i '1i #pragma OPENCL FP_CONTRACT OFF' random.cl
        sed -i '$s/}/uint digest = 0; for (int i = 0; i < 16; i++) digest = 31 * digest + own[i];\nif (id == 47) END;\n}/' random.cl
        digest=$(oclab-run random.cl "${options[@]}" --options '-w -DEND=own[15]=digest' --print out | awk '{ print $NF }')
        fails 1 "wrote to byte $((4 * (768 + digest))) of 'out'" \
            oclab-hls simulate random.cl "${options[@]}" --options '-DEND=out[768L+digest]=0'
    done
}

@test "a stream may carry bytes from past a buffer's end, if the kernel does not read them" {
    write_kernel 'out[id] = (id < 7 ? in[id + 1] : 0) + (n ? in[20] : 0);'
    matches k.cl --interface streams --set in=iota:8 --set n=0
}

@test "checks cost no hardware" {
    write_kernel 'int a[64]; a[in[id] & 63] = n; out[id] = a[n & 63];'
    oclab-hls compile k.cl -o out | sed 's/.*: II/II/' >checked_at_compile_time
    write_kernel 'int a[64]; a[in[id]] = n; out[id] = a[n];'
    oclab-hls compile k.cl -o out | sed 's/.*: II/II/' | cmp - checked_at_compile_time
}

@test "bytes that are written may not be shared by restrict parameters, or by a sub-buffer and its parent" {
    needs verilator
    /usr/bin/python3 -c 'import pyopencl' 2>/dev/null || skip "needs python3-pyopencl"
    export XDG_CACHE_HOME=$PWD/cache
    copy=(oclab-hls run -- /usr/bin/python3 -W ignore "$ROOT/tests/fpga/overlap.py")
    clash="and the kernel also uses that byte through"
    fails 1 "read byte 4 of 'from', $clash 'to'" "${copy[@]}" 'global int *restrict' 0 1
    fails 1 "read byte 4 of 'from', $clash 'to'" "${copy[@]}" 'constant int *' 0 1
    fails 1 "read byte 128 of 'from', $clash 'to'" "${copy[@]}" 'global int *' 128 0
    "${copy[@]}" 'global int *restrict' 0 64 | cmp - <(seq 0 63 && seq 0 63)
    "${copy[@]}" 'global int *restrict' 256 0 | cmp - <(seq 0 63 && seq 0 63)
}
