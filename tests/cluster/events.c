// Events across devices: wait lists, user events, callbacks, barriers and profiling.
#include "fixture.h"

#include <semaphore.h>
#include <unistd.h>

static cl_int status_of(cl_event event)
{
    cl_int status;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time;
    OK(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL));
    return time;
}

TEST(a_user_event_holds_back_a_chain_through_every_device)
{
    enum { LINKS = 20 };
    cl_mem counter = new_buffer(0, 1, "");
    cl_kernel add = new_adder();
    cl_event chain[LINKS + 1] = {clCreateUserEvent(context, NULL)};
    for (size_t i = 1; i <= LINKS; i++)
        enqueue_add(queue_on(i), add, counter, 1, chain[i - 1], &chain[i]);
    usleep(20000);
    assert_true(status_of(chain[1]) > CL_RUNNING);

    OK(clSetUserEventStatus(chain[0], CL_COMPLETE));
    OK(clWaitForEvents(1, &chain[LINKS]));
    assert_holds(queues[0], counter, &(cl_uchar){LINKS}, 1);
    for (size_t i = 1; i <= LINKS; i++) {
        for (cl_uint moment = CL_PROFILING_COMMAND_QUEUED; moment < CL_PROFILING_COMMAND_END;
             moment++)
            assert_true(time_of(chain[i], moment) <= time_of(chain[i], moment + 1));
        assert_true(i == 1 || time_of(chain[i - 1], CL_PROFILING_COMMAND_END) <=
                                  time_of(chain[i], CL_PROFILING_COMMAND_START));
    }
    for (size_t i = 0; i <= LINKS; i++)
        clReleaseEvent(chain[i]);
    clReleaseKernel(add);
    clReleaseMemObject(counter);
}

TEST(a_failed_user_event_cancels_what_waits_for_it)
{
    cl_mem counter = new_buffer(0, 1, "");
    cl_kernel add = new_adder();
    cl_event gate = clCreateUserEvent(context, NULL), first, second;
    enqueue_add(queue_on(0), add, counter, 1, gate, &first);
    enqueue_add(queue_on(1), add, counter, 1, first, &second);
    OK(clSetUserEventStatus(gate, -1));
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_int_equal(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_holds(queues[0], counter, "", 1);
    clReleaseEvent(gate), clReleaseEvent(first), clReleaseEvent(second);
    clReleaseKernel(add);
    clReleaseMemObject(counter);
}

static sem_t called;

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

static void CL_CALLBACK note_event(cl_event event, cl_int status, void *status_out)
{
    (void)event;
    *(cl_int *)status_out = status;
    sem_post(&called);
}

static void CL_CALLBACK note_buffer(cl_mem buffer, void *buffer_out)
{
    *(cl_mem *)buffer_out = buffer;
    sem_post(&called);
}

TEST(callbacks_come_while_the_application_is_not_in_opencl)
{
    sem_init(&called, 0, 0);
    cl_mem counter = new_buffer(0, 1, ""), destroyed = NULL;
    cl_kernel add = new_adder();
    cl_event gate = clCreateUserEvent(context, NULL), added, read;
    cl_uchar result = 0;
    cl_int seen = CL_QUEUED;
    enqueue_add(queue_on(0), add, counter, 9, NULL, &added);
    OK(clEnqueueReadBuffer(queue_on(1), counter, CL_FALSE, 0, 1, &result, 1, &gate, &read));
    OK(clSetEventCallback(read, CL_COMPLETE, note_event, &seen));
    OK(clSetEventCallback(added, CL_COMPLETE, open_gate, gate));
    OK(clFlush(queue_on(0)));
    OK(clFlush(queue_on(1)));
    sem_wait(&called);
    assert_int_equal(seen, CL_COMPLETE);
    assert_int_equal(result, 9);

    OK(clSetMemObjectDestructorCallback(counter, note_buffer, &destroyed));
    clReleaseEvent(gate), clReleaseEvent(added), clReleaseEvent(read);
    clReleaseKernel(add);
    clReleaseMemObject(counter);
    sem_wait(&called);
    assert_ptr_equal(destroyed, counter);
}

TEST(an_out_of_order_queue_passes_a_waiting_command_but_not_a_barrier)
{
    cl_command_queue queue = new_queue(1, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem held = new_buffer(0, 1, ""), passing = new_buffer(0, 1, "");
    cl_kernel add = new_adder();
    cl_event gate = clCreateUserEvent(context, NULL), passed, behind;
    enqueue_add(queue, add, held, 1, gate, NULL);
    enqueue_add(queue, add, passing, 1, NULL, &passed);
    OK(clEnqueueBarrierWithWaitList(queue, NO_EVENTS));
    enqueue_add(queue, add, passing, 1, NULL, &behind);
    OK(clWaitForEvents(1, &passed));
    usleep(20000);
    assert_true(status_of(behind) > CL_RUNNING);

    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    assert_holds(queue, passing, "\2", 1);
    clReleaseEvent(gate), clReleaseEvent(passed), clReleaseEvent(behind);
    clReleaseMemObject(held), clReleaseMemObject(passing);
    clReleaseKernel(add);
    clReleaseCommandQueue(queue);
}

TEST(commands_outlive_their_released_objects)
{
    cl_command_queue queue = new_queue(1, 0);
    cl_mem counter = new_buffer(0, 1, "");
    cl_kernel add = new_adder();
    cl_event gate = clCreateUserEvent(context, NULL), read;
    cl_uchar result = 0;
    for (int i = 0; i < 1000; i++)
        enqueue_add(queue, add, counter, 1, gate, NULL);
    OK(clEnqueueReadBuffer(queue, counter, CL_FALSE, 0, 1, &result, 0, NULL, &read));
    clReleaseKernel(add);
    clReleaseMemObject(counter);
    clReleaseCommandQueue(queue);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &read));
    assert_int_equal(result, 1000 % 256);
    clReleaseEvent(gate), clReleaseEvent(read);
}

static void CL_CALLBACK count_slowly(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    usleep(1000);
    ++*(int *)count;
}

TEST(callbacks_have_run_when_a_finish_returns)
{
    int count = 0;
    cl_event gate = clCreateUserEvent(context, NULL), marker;
    OK(clEnqueueMarkerWithWaitList(queues[0], 1, &gate, &marker));
    for (int i = 0; i < 10; i++)
        OK(clSetEventCallback(marker, CL_COMPLETE, count_slowly, &count));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queues[0]));
    assert_int_equal(count, 10);
    clReleaseEvent(gate), clReleaseEvent(marker);
}

static void use_opencl_at_exit(void)
{
    open_fixture(NULL);
    cl_mem buffer = new_buffer(0, 1, "x");
    assert_holds(queue_on(1), buffer, "x", 1);
    clReleaseMemObject(buffer);
    close_fixture(NULL);
}

int main(void)
{
    atexit(use_opencl_at_exit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_event_holds_back_a_chain_through_every_device),
        cmocka_unit_test(a_failed_user_event_cancels_what_waits_for_it),
        cmocka_unit_test(callbacks_come_while_the_application_is_not_in_opencl),
        cmocka_unit_test(an_out_of_order_queue_passes_a_waiting_command_but_not_a_barrier),
        cmocka_unit_test(callbacks_have_run_when_a_finish_returns),
        cmocka_unit_test(commands_outlive_their_released_objects),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
