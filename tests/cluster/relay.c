// Passes 16 MiB from device to device, while the application only ever sees one byte of it.
#include "fixture.h"

enum { SIZE = 1 << 24 };

TEST(a_buffer_visits_every_device)
{
    cl_mem buffer = new_buffer(0, SIZE, NULL);
    OK(clEnqueueFillBuffer(queues[0], buffer, "x", 1, 0, SIZE, NO_EVENTS));
    OK(clFinish(queues[0]));
    cl_kernel add = new_adder();
    for (size_t i = 0; i < device_count; i++) {
        enqueue_add(queues[i], add, buffer, 1, NULL, NULL);
        OK(clFinish(queues[i]));
    }
    assert_holds(queues[0], buffer, &(cl_uchar){(cl_uchar)('x' + device_count)}, 1);
    clReleaseKernel(add);
    clReleaseMemObject(buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_buffer_visits_every_device)};
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
