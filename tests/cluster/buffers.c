// Buffers across devices, against a plain array that gets the same operations.
#include "fixture.h"

#include <pthread.h>
#include <semaphore.h>

enum { ALIGNMENT = 4096, SIZE = 16 * ALIGNMENT, THREADS = 4 };

typedef struct {
    oclab_random random;
    cl_mem buffer;
    cl_kernel add;
    cl_event last; // each step follows it, on a device picked at random
    unsigned char model[SIZE], scratch[SIZE];
} walk;

static size_t below(walk *state, size_t limit)
{
    return oclab_random_next(&state->random) % limit;
}

static void step_write(walk *state, cl_command_queue queue, cl_event *next)
{
    size_t offset = below(state, SIZE), size = 1 + below(state, SIZE - offset);
    fill_randomly(&state->random, state->model + offset, size);
    OK(clEnqueueWriteBuffer(queue, state->buffer, CL_TRUE, offset, size, state->model + offset, 1,
                            &state->last, next));
}

static void step_read(walk *state, cl_command_queue queue, cl_event *next)
{
    size_t offset = below(state, SIZE), size = 1 + below(state, SIZE - offset);
    OK(clEnqueueReadBuffer(queue, state->buffer, CL_TRUE, offset, size, state->scratch, 1,
                           &state->last, next));
    assert_memory_equal(state->scratch, state->model + offset, size);
}

static void step_fill(walk *state, cl_command_queue queue, cl_event *next)
{
    size_t width = (size_t)1 << below(state, 8), first = below(state, SIZE / width);
    size_t count = 1 + below(state, (SIZE / width - first + 3) / 4);
    fill_randomly(&state->random, state->scratch, width);
    OK(clEnqueueFillBuffer(queue, state->buffer, state->scratch, width, first * width,
                           count * width, 1, &state->last, next));
    for (size_t i = first; i < first + count; i++)
        memcpy(state->model + i * width, state->scratch, width);
}

static void step_copy(walk *state, cl_command_queue queue, cl_event *next)
{
    size_t size = 1 + below(state, SIZE / 4), half = below(state, 2) * SIZE / 2;
    size_t from = half + below(state, SIZE / 4), to = SIZE / 2 - half + below(state, SIZE / 4);
    OK(clEnqueueCopyBuffer(queue, state->buffer, state->buffer, from, to, size, 1, &state->last,
                           next));
    memcpy(state->model + to, state->model + from, size);
}

static void step_kernel(walk *state, cl_command_queue queue, cl_event *next)
{
    size_t origin = below(state, SIZE / ALIGNMENT) * ALIGNMENT;
    cl_buffer_region region = {origin, 1 + below(state, (SIZE - origin) / 2)};
    cl_mem part = clCreateSubBuffer(state->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    cl_uchar amount = (cl_uchar)below(state, 256);
    enqueue_add(queue, state->add, part, amount, state->last, next);
    OK(clReleaseMemObject(part));
    for (size_t i = origin; i < origin + region.size; i++)
        state->model[i] += amount;
}

static void step_map(walk *state, cl_command_queue queue, cl_event *next)
{
    const cl_map_flags choices[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
    size_t choice = below(state, 3), offset = below(state, SIZE);
    size_t size = 1 + below(state, SIZE - offset);
    unsigned char *mapped = clEnqueueMapBuffer(queue, state->buffer, CL_TRUE, choices[choice],
                                               offset, size, 1, &state->last, NULL, NULL);
    if (choice < 2)
        assert_memory_equal(mapped, state->model + offset, size);
    size_t changed = size * choice / 2;
    fill_randomly(&state->random, state->model + offset, changed);
    memcpy(mapped, state->model + offset, changed);
    OK(clEnqueueUnmapMemObject(queue, state->buffer, mapped, 0, NULL, next));
}

static void step_migrate(walk *state, cl_command_queue queue, cl_event *next)
{
    OK(clEnqueueMigrateMemObjects(queue, 1, &state->buffer, 0, 1, &state->last, next));
}

static void *walk_randomly(void *argument)
{
    void (*const steps[])(walk *, cl_command_queue, cl_event *) = {
        step_write, step_read, step_fill, step_copy, step_kernel, step_map, step_migrate};
    walk *state = argument;
    fill_randomly(&state->random, state->model, SIZE);
    state->buffer = new_buffer(0, SIZE, state->model);
    state->add = new_adder();
    OK(clEnqueueMarkerWithWaitList(queues[0], 0, NULL, &state->last));

    for (int i = 0; i < 300; i++) {
        cl_event next;
        cl_command_queue queue = queue_on(below(state, MAX_DEVICES));
        steps[below(state, COUNT_OF(steps))](state, queue, &next);
        OK(clReleaseEvent(state->last));
        state->last = next;
    }
    OK(clWaitForEvents(1, &state->last));
    assert_holds(queues[0], state->buffer, state->model, SIZE);
    clReleaseEvent(state->last);
    clReleaseKernel(state->add);
    clReleaseMemObject(state->buffer);
    return NULL;
}

TEST(random_commands_from_several_threads_match_the_model)
{
    static walk walks[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        walks[i].random.state = i;
        OK(pthread_create(&threads[i], NULL, walk_randomly, &walks[i]));
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

TEST(devices_write_their_own_sub_buffers_at_once)
{
    static unsigned char expected[SIZE];
    cl_mem whole = new_buffer(0, SIZE, expected);
    cl_kernel add = new_adder();
    for (size_t i = 0; i < SIZE / ALIGNMENT; i++) {
        cl_buffer_region region = {i * ALIGNMENT, ALIGNMENT};
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        enqueue_add(queue_on(i), add, part, (cl_uchar)(i + 1), NULL, NULL);
        clReleaseMemObject(part);
        memset(expected + region.origin, (int)i + 1, ALIGNMENT);
    }
    for (size_t i = 0; i < device_count; i++)
        OK(clFinish(queues[i]));
    assert_holds(queues[0], whole, expected, SIZE);
    clReleaseKernel(add);
    clReleaseMemObject(whole);
}

// A node would write through the parent, which OpenCL forbids while a kernel uses a sub-buffer.
TEST(a_write_to_one_sub_buffer_waits_for_a_kernel_on_another)
{
    enum { HALF = 4096 };
    cl_mem whole = new_buffer(0, 2 * HALF, (char[2 * HALF]){0}), halves[2];
    for (size_t i = 0; i < 2; i++)
        halves[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){i * HALF, HALF}, NULL);
    cl_kernel count = new_kernel("kernel void count(volatile global int *counter)"
                                 "{ while (*counter < 1 << 25) ++*counter; }",
                                 NULL, "count");
    cl_command_queue other = new_queue(0, 0);
    cl_event counting;
    SET(count, 0, halves[0]);
    OK(clEnqueueTask(queues[0], count, 0, NULL, &counting));
    OK(clEnqueueWriteBuffer(other, halves[1], CL_TRUE, 0, 3, "abc", NO_EVENTS));
    cl_int progress;
    OK(clGetEventInfo(counting, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress,
                      NULL));
    assert_int_equal(progress, CL_COMPLETE);
    assert_holds(other, halves[0], &(int){1 << 25}, sizeof(int));
    assert_holds(other, halves[1], "abc", 3);

    clReleaseEvent(counting), clReleaseKernel(count), clReleaseCommandQueue(other);
    clReleaseMemObject(halves[0]), clReleaseMemObject(halves[1]), clReleaseMemObject(whole);
}

static void CL_CALLBACK count_destruction(cl_mem buffer, void *semaphore)
{
    (void)buffer;
    sem_post(semaphore);
}

TEST(each_of_many_buffers_calls_its_destructor)
{
    enum { COUNT = 20000 };
    static sem_t destroyed;
    sem_init(&destroyed, 0, 0);
    for (int i = 0; i < COUNT; i++) {
        cl_mem buffer = new_buffer(0, 64, NULL);
        OK(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
        OK(clReleaseMemObject(buffer));
    }
    struct timespec deadline = {time(NULL) + 60, 0};
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(sem_timedwait(&destroyed, &deadline), 0);
    assert_int_equal(sem_trywait(&destroyed), -1);
}

TEST(boxes_are_written_copied_and_read)
{
    enum { SIDE = 16 };
    static unsigned char host[SIDE][SIDE][SIDE], cube[SIDE][SIDE][SIDE], packed[2][3][5];
    oclab_random random = {1};
    fill_randomly(&random, host, sizeof host);
    fill_randomly(&random, cube, sizeof cube);
    cl_mem buffer = new_buffer(0, sizeof cube, cube);
    const size_t region[] = {5, 3, 2}, zero[] = {0, 0, 0}, a[] = {1, 2, 3}, b[] = {8, 2, 4};
    size_t row = SIDE, slice = sizeof *cube;

    OK(clEnqueueWriteBufferRect(queue_on(0), buffer, CL_TRUE, a, b, region, row, slice, row, slice,
                                host, NO_EVENTS));
    OK(clEnqueueCopyBufferRect(queue_on(1), buffer, buffer, a, b, region, row, slice, row, slice,
                               NO_EVENTS));
    OK(clFinish(queue_on(1)));
    OK(clEnqueueReadBufferRect(queue_on(2), buffer, CL_TRUE, b, zero, region, row, slice, 0, 0,
                               packed, NO_EVENTS));
    for (size_t z = 0; z < 2; z++) {
        for (size_t y = 0; y < 3; y++) {
            assert_memory_equal(packed[z][y], &host[4 + z][2 + y][8], 5);
            memcpy(&cube[3 + z][2 + y][1], packed[z][y], 5);
            memcpy(&cube[4 + z][2 + y][8], packed[z][y], 5);
        }
    }
    assert_holds(queue_on(0), buffer, cube, sizeof cube);
    clReleaseMemObject(buffer);
}

TEST(a_box_is_copied_between_sub_buffers_with_different_pitches)
{
    static unsigned char bytes[2 * ALIGNMENT] = "abcdefgh";
    cl_mem whole = new_buffer(0, sizeof bytes, bytes), halves[2];
    for (size_t i = 0; i < 2; i++)
        halves[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){i * ALIGNMENT, ALIGNMENT}, NULL);
    const size_t zero[3] = {0}, region[] = {2, 2, 1};
    OK(clEnqueueCopyBufferRect(queues[0], halves[0], halves[1], zero, zero, region, 4, 0, 2, 0,
                               NO_EVENTS));
    OK(clEnqueueReadBuffer(queues[0], whole, CL_TRUE, 0, 0, bytes, NO_EVENTS));
    assert_holds(queues[0], halves[1], "abef", 4);
    clReleaseMemObject(halves[0]), clReleaseMemObject(halves[1]), clReleaseMemObject(whole);
}

TEST(a_map_of_the_users_memory_points_into_it)
{
    static unsigned char memory[SIZE];
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, SIZE, memory);
    cl_kernel add = new_adder();
    enqueue_add(queue_on(1), add, buffer, 7, NULL, NULL);
    void *mapped =
        clEnqueueMapBuffer(queue_on(1), buffer, CL_TRUE, CL_MAP_READ, 100, 50, NO_EVENTS, NULL);
    assert_ptr_equal(mapped, memory + 100);
    assert_int_equal(memory[149], 7);
    OK(clEnqueueUnmapMemObject(queue_on(1), buffer, mapped, NO_EVENTS));
    OK(clFinish(queue_on(1)));
    clReleaseKernel(add);
    clReleaseMemObject(buffer);
}

// A program may take it that a CPU's results appear in its own memory, without a map.
TEST(no_device_claims_to_work_on_the_programs_memory)
{
    for (size_t i = 0; i < device_count; i++) {
        cl_device_type type, native;
        cl_bool is_unified;
        OK(clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL));
        OK(clGetDeviceInfo(devices[i], CL_DEVICE_NATIVE_TYPE_OCLAB, sizeof native, &native, NULL));
        OK(clGetDeviceInfo(devices[i], CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified,
                           &is_unified, NULL));
        assert_false((type & CL_DEVICE_TYPE_CPU) || is_unified);
        OK(clGetDeviceIDs(platform, type, 0, NULL, &(cl_uint){0}));
        OK(clGetDeviceIDs(platform, native, 0, NULL, &(cl_uint){0}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_commands_from_several_threads_match_the_model),
        cmocka_unit_test(devices_write_their_own_sub_buffers_at_once),
        cmocka_unit_test(a_write_to_one_sub_buffer_waits_for_a_kernel_on_another),
        cmocka_unit_test(each_of_many_buffers_calls_its_destructor),
        cmocka_unit_test(boxes_are_written_copied_and_read),
        cmocka_unit_test(a_box_is_copied_between_sub_buffers_with_different_pitches),
        cmocka_unit_test(a_map_of_the_users_memory_points_into_it),
        cmocka_unit_test(no_device_claims_to_work_on_the_programs_memory),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
