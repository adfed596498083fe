#!/usr/bin/env bats

load helpers

@test "every kernel gives on a GPU what it gives on a CPU" {
    run bash "$ROOT/tests/same_on_gpu.bash" "$BUILD"
    [ "$status" -ne 77 ] || skip "needs a GPU and a CPU device"
    [ "$status" -eq 0 ]
}
