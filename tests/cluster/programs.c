// Programs and kernels on every device: logs, binaries, linking and local memory.
#include "fixture.h"

static const char reverse_source[] =
    "kernel void reverse(global int *values, local int *shared, int added) {\n"
    "    shared[get_local_id(0)] = values[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    values[get_global_id(0)] = shared[3 - get_local_id(0)] + added;\n"
    "}";

static void assert_reverses(cl_program program)
{
    cl_kernel kernel;
    cl_uint count;
    OK(clCreateKernelsInProgram(program, 1, &kernel, &count));
    assert_int_equal(count, 1);
    for (size_t i = 0; i < device_count; i++) {
        cl_mem values = new_buffer(0, 8 * sizeof(int), (int[]){0, 1, 2, 3, 4, 5, 6, 7});
        cl_int added = 10;
        SET(kernel, 0, values);
        OK(clSetKernelArg(kernel, 1, 4 * sizeof(int), NULL));
        SET(kernel, 2, added);
        OK(clEnqueueNDRangeKernel(queues[i], kernel, 1, &(size_t){4}, &(size_t){4}, &(size_t){4},
                                  NO_EVENTS));
        assert_holds(queues[i], values, (int[]){0, 1, 2, 3, 17, 16, 15, 14}, 8 * sizeof(int));
        clReleaseMemObject(values);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

TEST(a_program_works_from_source_and_from_its_binaries)
{
    cl_program program = new_program(reverse_source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    clRetainProgram(program);
    assert_reverses(program);
    assert_reverses(rebuilt_from_binaries(program));
}

TEST(parts_are_compiled_with_a_header_and_linked)
{
    cl_program header = new_program("int twice(int x);"), parts[2];
    parts[0] = new_program("#include \"twice.h\"\n"
                           "kernel void run(global int *out) { *out = twice(VALUE); }");
    parts[1] = new_program("int twice(int x) { return 2 * x; }");
    OK(clCompileProgram(parts[0], 0, NULL, "-DVALUE=21", 1, &header, &(const char *){"twice.h"},
                        NULL, NULL));
    OK(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    OK(status);

    cl_kernel kernel = kernel_of(linked, "run");
    cl_mem out = new_buffer(0, sizeof(int), NULL);
    SET(kernel, 0, out);
    OK(clEnqueueTask(queue_on(1), kernel, NO_EVENTS));
    assert_holds(queue_on(1), out, &(int){42}, sizeof(int));
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(linked), clReleaseProgram(header);
    clReleaseProgram(parts[0]), clReleaseProgram(parts[1]);
}

TEST(a_failed_build_has_a_log_and_can_be_tried_again)
{
    cl_program program = new_program("kernel void k(global int *out)\n{ *out = MISSING; }");
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_non_null(strstr(build_log(program), ":2:"));
    assert_non_null(strstr(build_log(program), "MISSING"));
    cl_int status;
    assert_null(clCreateKernel(program, "k", &status));
    assert_int_equal(status, CL_INVALID_PROGRAM_EXECUTABLE);

    OK(clBuildProgram(program, 0, NULL, "-DMISSING=1", NULL, NULL));
    char text[64];
    OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_OPTIONS, sizeof text, text,
                             NULL));
    assert_string_equal(text, "-DMISSING=1");
    cl_kernel kernel = kernel_of(program, "k");
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "out");
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_works_from_source_and_from_its_binaries),
        cmocka_unit_test(parts_are_compiled_with_a_header_and_linked),
        cmocka_unit_test(a_failed_build_has_a_log_and_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
