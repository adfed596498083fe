#!/usr/bin/env bats
# oclab-hls's designs with a bus. They are judged by OpenCL, and their ports by cocotbext-axi.

load helpers
load hls

BUS=$ROOT/tests/fpga/bus.cl

random_kernels_match() {
    for seed; do
        random_bus_kernel "$seed" >random.cl
        read -ra options < <(sed -n '1s|^//||p' random.cl)
        matches random.cl "${options[@]}" --seed "$seed" --stalls $((seed * 37 % 70)) \
            --clock $((50 + seed * 53 % 250)) --latency $((1 + seed * 7 % 40))
    done
}

@test "a vector add and a dot product each take 0.8 elements a clock" {
    matches "$BUS" --kernel vector_add --interface bus --items 16384
    [ "$(cycles)" -le $((16384 * 10 / 8)) ]
    matches "$BUS" --kernel dot_product --set count=16384
    [ "$(cycles)" -le $((16384 * 10 / 8)) ]
}

@test "random kernels with loops, arrays, barriers and floats match" {
    random_kernels_match 1 2
}

# bats test_tags=slow
@test "many more random kernels with a bus match" {
    random_kernels_match {3..50}
}

@test "local atomics, walking pointers, goto and a structure argument match" {
    matches "$BUS" --kernel oddities --global 64 --local 16 --stalls 40
}

# PoCL takes such a loop to have as many passes for each work-item, so it cannot be the judge.
@test "work-items may leave a loop at different passes, if they never get to its barrier" {
    needs verilator
    write_kernel 'int sum = 0; for (int i = 0; i <= id; i++) { if (n) barrier(CLK_LOCAL_MEM_FENCE); sum += i; } out[id] = sum;'
    on_circuit k.cl --local 3 --set out=zeros:6 --set in=zeros:6 --set n=0 --print out |
        grep -x 'out: 0 1 3 6 10 15'
}

@test "work-groups of one don't share their local memory" {
    write_kernel 'local int a[40]; a[in[id] & 31] = id; a[35] = id * n; out[id] = a[35] * a[in[id] & 31] / (n | 1) + a[35 + (n & 0x40000)];'
    matches k.cl --global 64 --local 1
}

@test "a random buffer grows as far as a search goes, and a given one ends it" {
    write_kernel 'int k = 300 * id; while (in[k] == 0) k++; out[id] = k;'
    matches k.cl --items 100
    fails 1 "of 'in', which has 40 bytes" oclab-hls simulate k.cl --items 1 --set in=zeros:10
}

@test "a second dimension counts" {
    write_kernel 'int y = get_global_id(1); out[y * 40 + id] = 100 * y + id;'
    matches k.cl --global 40,3 --set out=zeros:120 --save out=values
    od -An -v -td4 values | xargs -n1 | cmp - <(seq 0 39 && seq 100 139 && seq 200 239)
}

@test "both buses work with cocotbext-axi's models, under random stalls" {
    needs iverilog
    [ -e "$BUILD/cocotb/installed.txt" ] || skip "needs cocotb, which scripts/test installs"
    oclab-hls compile "$BUS" --kernel traffic -o .
    PYTHONDONTWRITEBYTECODE=1 "$BUILD/cocotb/bin/python" "$ROOT/tests/fpga/axi_check.py" traffic.v
}

@test "each loop's interval is given, with what limits it" {
    summary 'int s = 0; for (int i = 0; i < n; i++) s += in[i]; out[id] = s;' | grep 'line 5: II 1, [0-9]* stages$'
    summary '{ int s = n; } float s = 0; for (int i = 0; i < n; i++) s += in[i]; out[id] = s;' |
        grep "limited by 's', which each pass needs from the one before"
    summary 'out[id] = in[n * id] + in[id] + in[0];' | grep "II 3, .* 3 reads of 'in', which has one port"
    summary 'for (int i = 1; i < n; i++) out[i] = in[i - 1];' | grep 'they may be one buffer'
    sed -i 's/int \*/int *restrict /g' k.cl
    oclab-hls compile k.cl -o out | grep 'line 5: II 1,'
}

@test "the vendors' hints are honoured or ignored by name" {
    cat >hinted.cl <<'END'
kernel __attribute__((reqd_work_group_size(1, 1, 1))) __attribute__((num_compute_units(2)))
void hinted(global const int *in, global int *out, int count)
{
    int window[24] __attribute__((xcl_array_partition(complete, 1)));
    __attribute__((xcl_loop_tripcount(24, 24)))
    for (int i = 0; i < count && i < 24; i++)
        window[i] = in[i];
#pragma ivdep
    __attribute__((xcl_pipeline_loop(1)))
    rows: for (int row = 0; row < 5; row++) {
        int sum = 0;
        __attribute__((opencl_unroll_hint))
        columns: for (int i = 0; i < 24; i++)
            sum ^= window[i] >> row;
        out[row] = sum;
    }
}
END
    matches hinted.cl --set count=24
    grep ', with [0-9]* register bits and 0 bits of RAM' shown
    [ "$(grep -c 'the loop on line .*II 1,' shown)" -eq 2 ]
    for name in xcl_pipeline_loop xcl_array_partition unroll_hint; do grep -E "hinted.cl:[0-9]+: '$name' is honoured" shown; done
    for name in xcl_loop_tripcount num_compute_units ivdep; do grep "'$name' is ignored" shown; done
}

@test "an access outside a buffer or an array stops a simulation" {
    needs verilator
    write_kernel 'int a[40]; a[n] = 5; out[id + in[0]] = a[in[0]];'
    fails 1 "k wrote to byte 40 of 'out', which has 40 bytes" \
        oclab-hls simulate k.cl --items 8 --set n=3 --set in=3 --set out=zeros:10
    fails 1 "line 5 of k wrote to byte 160 of 'a'" oclab-hls simulate k.cl --items 8 --set n=40 --set in=3
    fails 1 'not a whole number of groups' oclab-hls simulate k.cl --global 8 --local 3
    fails 1 'at most 256 work-items' oclab-hls simulate "$BUS" --kernel oddities --global 512 --local 512
}

@test "the Verilog passes Verilator's lint, and the graph is Graphviz's" {
    needs verilator dot
    for seed in 3 4; do
        random_bus_kernel "$seed" >random.cl
        oclab-hls compile random.cl -o out
        quietly verilator --lint-only -Wall out/generated.v
    done
    oclab-hls compile "$BUS" --kernel dot_product --dot -o out
    quietly dot -Tsvg out/dot_product.dot >graph.svg
    grep 'region 2, stage 1' graph.svg
    grep -E 'reg +\[31:0\] sum_[0-9]+_s[0-9]+;' out/dot_product.v
}

# bats test_tags=slow
@test "Yosys makes the same circuit of it, with its caches in block RAM" {
    needs yosys
    matches "$BUS" --kernel traffic --set count=3000 --stalls 30 --synthesised
    oclab-hls report "$BUS" --kernel dot_product --family xilinx >shown
    [ "$(figure 'block RAMs')" -ge 2 ]
}
