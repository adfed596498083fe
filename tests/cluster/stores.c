// Under --spread, of two stores that race one wins whole, and stores side by side all land.
#include "distributed.h"

#include "stores.cl.h"

enum { ITEMS = 128, SIZE = ITEMS / 2 * sizeof(cl_int4), SECOND = 512 }; // as in stores.cl

static cl_program program;

static int build_kernels(void **state)
{
    open_fixture(state);
    program = new_program(stores_cl.text);
    return clBuildProgram(program, 0, NULL, "", NULL, NULL);
}

static int release_kernels(void **state)
{
    clReleaseProgram(program);
    return close_fixture(state);
}

// The output starts as zeros. Returns whether the launch was shared.
static bool launch(const char *name, const void *input, void *output)
{
    cl_kernel kernel = kernel_of(program, name);
    cl_mem in = new_buffer(0, SIZE, input), out = new_buffer(0, SIZE, (char[SIZE]){0});
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    cl_event done;
    OK(clEnqueueNDRangeKernel(queues[0], kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){1}, 0, NULL,
                              &done));
    OK(clEnqueueReadBuffer(queues[0], out, CL_TRUE, 0, SIZE, output, NO_EVENTS));
    clReleaseMemObject(in), clReleaseMemObject(out);
    clReleaseKernel(kernel);
    return chunks_run(done) > 1;
}

// One store changes only the value's first byte, and the other only its last.
TEST(of_two_racing_stores_one_wins_whole)
{
    const struct {
        const char *kernel;
        size_t size, offset;
        bool is_shared;
    } races[] = {
        {"assign_ushort", 2, 0, true},         {"assign_uchar4", 4, 0, true},
        {"assign_float4", 16, 0, true},        {"assign_long16", 128, 0, true},
        {"assign_pair", 8, 0, true},           {"assign_private_pair", 8, 0, true},
        {"store_aligned_vector", 8, 0, true},  {"copy_by_group", 8, 0, true},
        {"assign_triple", 12, 0, false},       {"assign_large", 256, 0, false},
        {"assign_packed_member", 4, 1, false}, {"store_odd_vector", 3, 0, false},
    };
    for (size_t i = 0; i < COUNT_OF(races); i++) {
        char values[SIZE] = {1}, result[SIZE];
        size_t size = races[i].size;
        values[SECOND + size - 1] = 2;
        bool was_shared = launch(races[i].kernel, values, result);
        const char *stored = result + races[i].offset;
        bool is_whole =
            memcmp(stored, values, size) == 0 || memcmp(stored, values + SECOND, size) == 0;
        if (was_shared && !is_whole) // within one device, a race may tear a large store anyway
            fail_msg("%s leaves a value that nobody stored", races[i].kernel);
        if (was_shared != races[i].is_shared)
            fail_msg("%s was %s", races[i].kernel, was_shared ? "shared" : "not shared");
    }
}

TEST(stores_to_neighbouring_lanes_members_and_structures_all_land)
{
    const char *kernels[] = {"fill_lanes", "fill_members", "fill_pairs"};
    int expected[SIZE / sizeof(int)], result[SIZE / sizeof(int)];
    for (size_t place = 0; place < COUNT_OF(expected); place++)
        expected[place] = (int)place + 1;
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        assert_true(launch(kernels[i], expected, result));
        assert_memory_equal(result, expected, SIZE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_two_racing_stores_one_wins_whole),
        cmocka_unit_test(stores_to_neighbouring_lanes_members_and_structures_all_land),
    };
    return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
