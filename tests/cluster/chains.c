// Under --spread, a work-group never runs before one that it may be waiting for. It needs two nodes
// with one thread each. These groups do not wait, so a wrong order gives a wrong sum and no hang.
#include "distributed.h"

// Each node has a chain, and reads enough that it would like to start with its interior.
enum { LINKS = 512, GROUPS = 2 * LINKS, CHAIN_PITCH = 2 * LINKS, ROW = 1024 };

static const char source[] =
    "kernel void pass_on(global const int *rows, QUALIFIER global int *sums, int links, int row) "
    "{\n"
    "    int group = get_group_id(0), at = group / links * 2 * links + group % links, own = 0;\n"
    "    for (int i = 0; i < row; i++) own += rows[group * row + i];\n"
    "    sums[at + 1] = (READ) + own;\n"
    "}";

static void assert_sums_are_passed_on(const char *options)
{
    static int values[GROUPS * ROW], expected[2 * CHAIN_PITCH];
    for (size_t group = 0; group < GROUPS; group++)
        values[group * ROW] = 1;
    cl_mem rows = new_buffer(0, sizeof values, values);
    cl_mem sums = new_buffer(0, sizeof expected, (int[2 * CHAIN_PITCH]){0});
    cl_kernel kernel = new_kernel(source, options, "pass_on");
    cl_int links = LINKS, row = ROW;
    SET(kernel, 0, rows);
    SET(kernel, 1, sums);
    SET(kernel, 2, links);
    SET(kernel, 3, row);

    // From the second round on, the second node lacks only the head of its chain.
    for (int head = 1; head <= 3; head++) {
        for (size_t start = 0; start < COUNT_OF(expected); start += CHAIN_PITCH) {
            OK(clEnqueueWriteBuffer(queues[0], sums, CL_TRUE, start * sizeof head, sizeof head,
                                    &head, NO_EVENTS));
            for (int link = 0; link <= LINKS; link++)
                expected[start + (size_t)link] = head + link;
        }
        cl_event done;
        OK(clEnqueueNDRangeKernel(queues[0], kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, 0,
                                  NULL, &done));
        assert_in_range(chunks_run(done), head == 1 ? 2 : 1, 2);
        assert_holds(queues[0], sums, expected, sizeof expected);
    }
    clReleaseMemObject(rows), clReleaseMemObject(sums);
    clReleaseKernel(kernel);
}

TEST(a_chain_of_volatile_reads_keeps_its_order)
{
    assert_sums_are_passed_on("-DQUALIFIER=volatile -DREAD=sums[at]");
}

TEST(a_chain_of_atomics_keeps_its_order)
{
    assert_sums_are_passed_on("-DQUALIFIER= -DREAD=atomic_or(&sums[at],0)");
}

TEST(a_chain_of_reads_behind_a_fence_keeps_its_order)
{
    assert_sums_are_passed_on("-DQUALIFIER= -DREAD=mem_fence(CLK_GLOBAL_MEM_FENCE),sums[at]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_of_volatile_reads_keeps_its_order),
        cmocka_unit_test(a_chain_of_atomics_keeps_its_order),
        cmocka_unit_test(a_chain_of_reads_behind_a_fence_keeps_its_order),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
