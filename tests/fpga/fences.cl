// Work-items that talk to each other through a lock. Whoever gets it counts itself twice: in `sums`
// while it holds the lock, and in `counts` atomically. The two must be equal, in whatever order the
// work-items run. The buffers are `restrict`, so only the fences keep their accesses in order.

// This takes many stages, so the scheduler would rather give the lock back first.
int slow_increment(int value)
{
    return (int)((float)value + 1.0f);
}

// A barrier starts a new pipeline, so no part gains from another's fence.
kernel void locks(global int *restrict locks, global int *restrict sums,
                  global int *restrict counts)
{
    if (atomic_cmpxchg(&locks[0], 0, 1) == 0) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        sums[0] = slow_increment(sums[0]);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(&locks[0], 0);
        atomic_inc(&counts[0]);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    // A plain write gives the lock back. A failed atomic_cmpxchg must not undo that.
    if (atomic_cmpxchg(&locks[1], 0, 1) == 0) {
        read_mem_fence(CLK_GLOBAL_MEM_FENCE);
        sums[1] = slow_increment(sums[1]);
        write_mem_fence(CLK_GLOBAL_MEM_FENCE);
        locks[1] = 0;
        atomic_inc(&counts[1]);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    volatile global int *sum = &sums[2];
    if (atomic_cmpxchg(&locks[2], 0, 1) == 0) {
        *sum = slow_increment(*sum);
        atomic_xchg(&locks[2], 0);
        atomic_inc(&counts[2]);
    }

    local int local_lock, local_sum;
    if (get_local_id(0) == 0)
        local_lock = local_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (atomic_cmpxchg(&local_lock, 0, 1) == 0) {
        mem_fence(CLK_LOCAL_MEM_FENCE);
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the first work-item set it
        local_sum = slow_increment(local_sum);
        mem_fence(CLK_LOCAL_MEM_FENCE);
        atomic_xchg(&local_lock, 0);
        atomic_inc(&counts[3]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        sums[3] = local_sum; // NOLINT(clang-analyzer-core.uninitialized.Assign): the same
}

// In a group of one a barrier waits for nobody, but it is still a fence.
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
lock_among_groups(global int *restrict locks, global int *restrict sums,
                  global int *restrict counts)
{
    if (atomic_cmpxchg(locks, 0, 1) == 0) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        *sums = slow_increment(*sums);
        barrier(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(locks, 0);
        atomic_inc(counts);
    }
}
