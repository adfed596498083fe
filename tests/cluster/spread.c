// An ordinary program under --spread: what is shared, what stays on one node, and how much travels.
#include "fixture.h"

#include "spread.cl.h"

enum { SIDE = 256, CELLS = SIDE * SIDE, ROW_SIZE = SIDE * sizeof(int), SIZE = SIDE * ROW_SIZE };

static cl_program program;
static cl_uint node_count;
static int first[CELLS], expected[CELLS];

static int build_kernels(void **state)
{
    open_fixture(state);
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NUM_NODES_OCLAB, sizeof node_count, &node_count,
                         NULL));
    for (int i = 0; i < CELLS; i++)
        first[i] = i * 7919 % 101;
    program = new_program(spread_cl.text);
    return clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

static int release_kernels(void **state)
{
    clReleaseProgram(program);
    return close_fixture(state);
}

typedef struct {
    size_t devices_used, bytes_moved;
} outcome;

static outcome launch_from(cl_program built, const char *name, cl_mem in, cl_mem out, size_t rows)
{
    cl_kernel kernel = kernel_of(built, name);
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    cl_event event;
    OK(clEnqueueNDRangeKernel(queues[0], kernel, 2, NULL, (size_t[]){SIDE, rows}, (size_t[]){4, 1},
                              0, NULL, &event));
    clReleaseKernel(kernel);
    OK(clWaitForEvents(1, &event));

    cl_chunk_oclab chunks[MAX_DEVICES]; // one for each device, under the static schedule
    size_t size;
    OK(clGetEventInfo(event, CL_EVENT_CHUNKS_OCLAB, sizeof chunks, chunks, &size));
    outcome seen = {size / sizeof *chunks, 0};
    for (size_t i = 0; i < seen.devices_used; i++)
        seen.bytes_moved += chunks[i].bytes_moved;
    clReleaseEvent(event);
    return seen;
}

static outcome launch(const char *name, cl_mem in, cl_mem out)
{
    return launch_from(program, name, in, out, SIDE);
}

// It starts on node 0.
static cl_mem written_buffer(const int *contents)
{
    cl_mem buffer = new_buffer(0, SIZE, NULL);
    OK(clEnqueueWriteBuffer(queues[0], buffer, CL_TRUE, 0, SIZE, contents, NO_EVENTS));
    return buffer;
}

static void assert_expected(cl_mem in, cl_mem out)
{
    assert_holds(queues[0], out, expected, SIZE);
    clReleaseMemObject(in), clReleaseMemObject(out);
}

TEST(there_is_one_device)
{
    assert_true(node_count > 1);
    assert_int_equal(device_count, 1);
}

TEST(a_stencil_moves_only_its_halos_between_steps)
{
    cl_mem plates[] = {written_buffer(first), written_buffer(first)};
    static int before[CELLS];
    memcpy(expected, first, SIZE);
    for (int step = 0; step < 4; step++) {
        outcome seen = launch("add_rows_around", plates[step % 2], plates[1 - step % 2]);
        assert_int_equal(seen.devices_used, node_count);
        if (step > 0)
            assert_int_equal(seen.bytes_moved, 2 * (node_count - 1) * ROW_SIZE);
        memcpy(before, expected, SIZE);
        for (int i = 0; i < CELLS; i++)
            expected[i] =
                (i >= SIDE ? before[i - SIDE] : 0) + (i + SIDE < CELLS ? before[i + SIDE] : 0);
    }
    assert_expected(plates[1], plates[0]);
}

TEST(a_node_fetches_only_the_columns_that_it_reads)
{
    cl_mem in = written_buffer(first), out = new_buffer(0, SIZE, NULL);
    outcome seen = launch("sum_down_columns", in, out);
    assert_in_range(seen.bytes_moved, SIZE / 2, SIZE - SIZE / node_count + ROW_SIZE);
    for (int column = 0; column < SIDE; column++)
        for (int row = 0, sum = 0; row < SIDE; row++)
            expected[column * SIDE + row] = sum += first[row * SIDE + column];
    assert_expected(in, out);
}

TEST(an_index_from_memory_is_shared_too)
{
    cl_mem in = written_buffer(first), out = written_buffer((int[CELLS]){0});
    assert_int_equal(launch("count_values", in, out).devices_used, node_count);
    memset(expected, 0, SIZE);
    for (int i = 0; i < CELLS; i++)
        expected[first[i]]++;
    assert_expected(in, out);
}

TEST(work_groups_that_talk_to_each_other_stay_on_one_node)
{
    const char *names[] = {"draw_tickets", "add_by_swapping", "add_and_look"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_mem in = written_buffer(first), out = written_buffer((int[CELLS]){0});
        assert_int_equal(launch(names[i], in, out).devices_used, 1);
        memset(expected, 0, SIZE);
        expected[0] = expected[1] = CELLS;
        assert_expected(in, out);
    }
}

TEST(sub_buffers_of_one_buffer_may_be_the_input_and_the_output)
{
    cl_mem whole = written_buffer(first), halves[2];
    for (size_t i = 0; i < 2; i++)
        halves[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){i * SIZE / 2, SIZE / 2}, NULL);
    assert_int_equal(launch_from(program, "mirror", halves[0], halves[1], SIDE / 2).devices_used,
                     node_count);
    for (int i = 0; i < CELLS; i++)
        expected[i] = first[i < CELLS / 2 ? i : CELLS - 1 - i];
    clReleaseMemObject(halves[0]);
    assert_expected(halves[1], whole);
}

static void assert_mirrors(cl_program built, size_t devices_used)
{
    cl_mem in = written_buffer(first), out = new_buffer(0, SIZE, NULL);
    assert_int_equal(launch_from(built, "mirror", in, out, SIDE).devices_used, devices_used);
    for (int i = 0; i < CELLS; i++)
        expected[i] = first[CELLS - 1 - i];
    assert_expected(in, out);
    clReleaseProgram(built);
}

TEST(a_program_from_its_binary_is_shared_and_a_linked_one_is_not)
{
    clRetainProgram(program);
    assert_mirrors(rebuilt_from_binaries(program), node_count);

    cl_program part = new_program(spread_cl.text);
    OK(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    assert_mirrors(clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL), 1);
    clReleaseProgram(part);
}

// Each fills the buffer with ones if it is built as the device would build it.
TEST(a_source_means_what_it_means_to_the_device)
{
    const struct {
        const char *options, *code;
        bool is_shared;
    } cases[] = {
        {"-DFAST=true", "#if FAST && !false && defined(NULL)\nout[i] = 1;\n#endif", true},
        {"-DTILE=2", "#pragma unroll TILE\nfor (int k = 0; k < TILE; k++) out[i] = k;", true},
        {"-cl-single-precision-constant", "out[i + (int)(0.29 * 100) - 29] = 1;", true},
        {"", "#ifdef __clang__\nout[i] = 1;\n#endif", true},
        {"", "#ifdef __clang_major__\nout[i] = 1;\n#endif", false},
        {"", "#if __clang_major__ > 2\nout[i] = 1;\n#endif", false},
        {"-DMAJOR=__clang_major__", "#if 0\n#elif MAJOR\nout[i] = 1;\n#endif", false},
        {"", "#if NOBODY_DEFINES_THIS == 0\nout[i] = 1;\n#endif", true},
        {"-DPACKING=1",
         "#pragma pack(push, PACKING)\nstruct s { char c; int n; };\n#pragma pack(pop)\n"
         "out[i] = sizeof(struct s) - 4;",
         false},
        {"", "#pragma pack(1)\nstruct s { char c; int n; };\nout[i] = sizeof(struct s) - 4;", true},
        {"",
         "#if __has_builtin(__builtin_astype) || __has_attribute(overloadable)\nout[i] = "
         "1;\n#endif",
         false},
        {"", "#ifdef __has_attribute\nout[i] = __has_attribute(overloadable) > 0;\n#endif", false},
        {"", "out[i] = 0; __sync_fetch_and_add(&out[i], get_num_groups(2));", false},
    };
    for (int i = 0; i < CELLS; i++)
        expected[i] = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = oclab_format("%s\nkernel void k(global const int *in, global int *out)\n"
                                    "{\nsize_t i = cell();\n%s\n}",
                                    spread_cl.text, cases[i].code);
        cl_program built = new_program(source);
        OK(clBuildProgram(built, 0, NULL, cases[i].options, NULL, NULL));
        cl_mem in = written_buffer(first), out = written_buffer(first);
        assert_int_equal(launch_from(built, "k", in, out, SIDE).devices_used,
                         cases[i].is_shared ? node_count : 1);
        assert_expected(in, out);
        clReleaseProgram(built);
        free(source);
    }
}

TEST(a_value_is_never_torn_by_smaller_stores_beside_it)
{
    cl_mem in = written_buffer(first), out = written_buffer((int[CELLS]){0});
    launch("exchange_beside_bytes", in, out);
    int winner;
    OK(clEnqueueReadBuffer(queues[0], out, CL_TRUE, 0, sizeof winner, &winner, NO_EVENTS));
    assert_true(winner == 5 || winner == CELLS - 256);
    clReleaseMemObject(in), clReleaseMemObject(out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_one_device),
        cmocka_unit_test(a_stencil_moves_only_its_halos_between_steps),
        cmocka_unit_test(a_node_fetches_only_the_columns_that_it_reads),
        cmocka_unit_test(an_index_from_memory_is_shared_too),
        cmocka_unit_test(work_groups_that_talk_to_each_other_stay_on_one_node),
        cmocka_unit_test(sub_buffers_of_one_buffer_may_be_the_input_and_the_output),
        cmocka_unit_test(a_program_from_its_binary_is_shared_and_a_linked_one_is_not),
        cmocka_unit_test(a_source_means_what_it_means_to_the_device),
        cmocka_unit_test(a_value_is_never_torn_by_smaller_stores_beside_it),
    };
    return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
