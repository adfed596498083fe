#!/usr/bin/env bats

load helpers

@test "every kernel gives on a GPU what it gives on a CPU" {
    run bash "$ROOT/tests/same_on_gpu.bash" "$BUILD"
    [ "$status" -ne 77 ] || skip "needs a GPU and a CPU device"
    [ "$status" -eq 0 ]
}

@test "a launch that mixes a GPU node and CPU nodes gives one device's result" {
    needs oclab-cluster
    run bash "$ROOT/tests/cluster/mixed_gpu.bash" "$BUILD"
    [ "$status" -ne 77 ] || skip "needs a GPU and a CPU device"
    [ "$status" -eq 0 ]
}
