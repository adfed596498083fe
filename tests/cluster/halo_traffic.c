// The stencil's traffic, by the counters of the network that on_hosts.sh made.
#include "distributed.h"

#include "dist-heat.cl.h"

enum { WIDTH = 8192, HEIGHT = 256, WARM_UP_STEPS = 5, STEPS = 50 };

// In a line of /proc/net/dev, after the interface's name.
enum { RECEIVED_COLUMN = 0, SENT_COLUMN = 8 };

static double counter_in(char *line, int column)
{
    char *rest = strchr(line, ':') + 1;
    for (int skipped = 0; skipped < column; skipped++)
        strtod(rest, &rest);
    return strtod(rest, NULL);
}

// Each packet leaves this host's eth0, or enters the bridge through a port.
static double bytes_on_the_network(void)
{
    FILE *table = fopen("/proc/net/dev", "r");
    double total = 0;
    char line[512];
    while (fgets(line, sizeof line, table)) {
        if (strstr(line, "port"))
            total += counter_in(line, RECEIVED_COLUMN);
        else if (strstr(line, "eth0"))
            total += counter_in(line, SENT_COLUMN);
    }
    fclose(table);
    return total;
}

static void take_steps(cl_command_queue span, cl_kernel diffuse, cl_mem plates[2], int count)
{
    for (int step = 0; step < count; step++) {
        SET(diffuse, 0, plates[step % 2]);
        SET(diffuse, 1, plates[1 - step % 2]);
        OK(clEnqueueNDRangeKernel(span, diffuse, 2, NULL, (size_t[]){WIDTH, HEIGHT},
                                  (size_t[]){64, 1}, NO_EVENTS));
    }
    OK(clFinish(span));
}

TEST(a_step_moves_little_more_than_its_halos)
{
    cl_command_queue span = new_queue(0, CL_QUEUE_SPAN_CONTEXT_OCLAB);
    cl_kernel diffuse = new_kernel(dist_heat_cl.text, NULL, "diffuse");
    size_t row = WIDTH * sizeof(float);
    cl_mem plates[2];
    for (int i = 0; i < 2; i++) {
        plates[i] = clCreateDistributedBufferOCLAB(context, 0, HEIGHT * row, row, NULL, NULL);
        OK(clEnqueueFillBuffer(span, plates[i], "", 1, 0, HEIGHT * row, NO_EVENTS));
    }
    SET(diffuse, 2, (cl_int){WIDTH});
    SET(diffuse, 3, (cl_int){HEIGHT});

    take_steps(span, diffuse, plates, WARM_UP_STEPS);
    double before = bytes_on_the_network();
    take_steps(span, diffuse, plates, STEPS);
    double ratio =
        (bytes_on_the_network() - before) / STEPS / (double)(2 * (device_count - 1) * row);
    printf("traffic over halo bytes: %.3f\n", ratio);
    assert_true(ratio >= 1 && ratio <= 1.2);

    clReleaseMemObject(plates[0]), clReleaseMemObject(plates[1]);
    clReleaseKernel(diffuse);
    clReleaseCommandQueue(span);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_step_moves_little_more_than_its_halos)};
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
