// The checking mode passes accesses at the very edge of a range, and catches those one beyond.
#include "distributed.h"

#include "checking.cl.h"

enum { ITEMS = 64, SIZE = (4 * ITEMS + 2) * sizeof(int) };

static char complaint[1024];

static void CL_CALLBACK keep_complaint(const char *text, const void *more, size_t size, void *data)
{
    (void)more, (void)size, (void)data;
    snprintf(complaint, sizeof complaint, "%s", text);
}

static int open_with_callback(void **state)
{
    open_fixture(state);
    clReleaseContext(context);
    context = clCreateContext(NULL, device_count, devices, keep_complaint, NULL, NULL);
    return 0;
}

static int line_with(const char *text)
{
    int line = 1;
    const char *found = strstr(checking_cl.text, text);
    for (const char *next = checking_cl.text; next < found; next++)
        line += *next == '\n';
    return line;
}

TEST(each_form_of_access_is_checked)
{
    const struct {
        const char *code;
        int element, argument;
    } forms[] = {
        {"values[i]", 154, 0},  {"*(in +", 154, 0}, {"*cursor++", 154, 0},  {"->value", 154, 0},
        {"vload4", 151, 0},     {"table[", -1, 2},  {"atomic_add", 152, 1}, {"vstore2", 151, 1},
        {"(out + 3)[", 152, 1}, {"boxes[", 152, 1}, {"rows[(", 152, 1},     {"frexp", 152, 1},
    };
    cl_command_queue span = new_queue(0, SPANNING);
    cl_kernel kernel = new_kernel(checking_cl.text, "-oclab-check-ranges", "touch");
    static int zeros[SIZE];
    cl_mem buffers[] = {new_distributed(SIZE, zeros), new_distributed(SIZE, zeros),
                        new_buffer(0, SIZE, zeros)};
    for (cl_uint i = 0; i < 3; i++)
        SET(kernel, i, buffers[i]);

    for (cl_int form = 0; form < (cl_int)COUNT_OF(forms); form++) {
        SET(kernel, 3, form);
        for (cl_int astray = 0; astray <= 1; astray++) {
            SET(kernel, 4, astray);
            run_items(span, kernel, ITEMS, NULL, NULL);
            GIVES(astray ? CL_OUTSIDE_DECLARED_RANGE_OCLAB : CL_SUCCESS, clFinish(span));
        }
        char *expected = oclab_format(
            "kernel touch, line %d: work-item (37, 0, 0) touched element %d of argument %d",
            line_with(forms[form].code), forms[form].element, forms[form].argument);
        if (forms[form].element < 0) // far outside, the nearest buffer may be any
            *strstr(expected, "element") = '\0';
        if (!strstr(complaint, expected))
            fail_msg("expected '%s' in '%s'", expected, complaint);
        free(expected);
    }
    for (cl_uint i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(span);
}

TEST(two_devices_may_store_one_value_but_not_two)
{
    cl_command_queue span = new_queue(0, SPANNING);
    cl_kernel kernel = new_kernel(checking_cl.text, "-oclab-check-ranges", "store");
    cl_mem out = new_distributed(SIZE, NULL);
    SET(kernel, 0, out);
    SET(kernel, 1, (cl_int){ITEMS});
    run_items(span, kernel, ITEMS, NULL, NULL);
    OK(clFinish(span));

    SET(kernel, 1, (cl_int){1});
    run_items(span, kernel, ITEMS, NULL, NULL);
    GIVES(device_count > 1 ? CL_RACE_BETWEEN_DEVICES_OCLAB : CL_SUCCESS, clFinish(span));
    if (device_count > 1)
        assert_string_equal(
            complaint, "kernel store: two devices wrote different values to byte 9 of argument 0");
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(span);
}

// The mistakes that would otherwise leave a user wondering.
TEST(a_launch_that_does_not_span_says_why)
{
    cl_command_queue span = new_queue(0, SPANNING);
    cl_mem out = new_buffer(0, SIZE, NULL);
    cl_kernel kernel = new_adder();
    enqueue_add(span, kernel, out, 1, NULL, NULL);
    OK(clFinish(span));
    if (device_count > 1)
        assert_string_equal(
            complaint, "kernel add runs on one device, because it has no __distributed parameter");
    clReleaseKernel(kernel);

    cl_program program = new_program("kernel void k(__distributed const int *in) {}");
    OK(clBuildProgram(program, 1, devices, NULL, NULL, NULL));
    kernel = kernel_of(program, "k");
    SET(kernel, 0, out);
    GIVES(device_count > 1 ? CL_INVALID_PROGRAM_EXECUTABLE : CL_SUCCESS,
          clEnqueueTask(span, kernel, NO_EVENTS));
    OK(clFinish(span));
    assert_true(device_count == 1 || strstr(complaint, "must be built for all of the context's"));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(out);
    clReleaseCommandQueue(span);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_access_is_checked),
        cmocka_unit_test(two_devices_may_store_one_value_but_not_two),
        cmocka_unit_test(a_launch_that_does_not_span_says_why),
    };
    return cmocka_run_group_tests(tests, open_with_callback, close_fixture);
}
