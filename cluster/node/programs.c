// Building programs. A build takes seconds, so it runs beside the main loop.
#include "node.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    request asked;
    size_t id;
    const char *options;
    cl_program program;
    bool has_source;     // or else it came as a binary
    cl_uint input_count; // headers to compile with, or programs to link
    cl_program *inputs;
    const char **header_names;
    cl_int status;
} build;

void load_binary(request *asked)
{
    device *owner = asked->device;
    size_t id = take_number(&asked->body);
    blob binary = take_blob(&asked->body);
    const unsigned char *bytes = (const unsigned char *)binary.bytes;

    cl_int status = open_device(owner);
    if (status == CL_SUCCESS)
        store_object(owner, id, PROGRAM,
                     clCreateProgramWithBinary(owner->context, 1, &owner->id, &binary.size, &bytes,
                                               NULL, &status));

    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    clGetProgramBuildInfo(find_object(owner, id), owner->id, CL_PROGRAM_BINARY_TYPE, sizeof type,
                          &type, NULL);
    message answer = begin_reply(asked, status);
    put_number(&answer, type);
    link_send(APPLICATION_RANK, &answer);
}

void send_binary(request *asked)
{
    cl_program program = find_object(asked->device, take_number(&asked->body));
    size_t size = 0;
    cl_int status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = oclab_allocate(size, 1);
    if (size > 0)
        status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    reply_with(asked, status, binary, size);
    free(binary);
}

static cl_program take_source(build *job)
{
    const char *source = take_blob(&job->asked.body).bytes;
    if (!*source) // some drivers refuse an empty text
        source = " ";
    return clCreateProgramWithSource(job->asked.device->context, 1, &source, NULL, &job->status);
}

static void take_inputs(build *job)
{
    message *body = &job->asked.body;
    job->input_count = (cl_uint)take_number(body);
    job->inputs = oclab_allocate(job->input_count, sizeof *job->inputs);
    job->header_names = oclab_allocate(job->input_count, sizeof *job->header_names);
    for (cl_uint i = 0; i < job->input_count; i++) {
        if (job->asked.operation == OP_LINK) {
            job->inputs[i] = find_object(job->asked.device, take_number(body));
        } else {
            job->header_names[i] = take_blob(body).bytes;
            job->inputs[i] = take_source(job);
        }
    }
}

static char *log_of(cl_program program, cl_device_id target)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, target, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = oclab_allocate(size + 1, 1);
    clGetProgramBuildInfo(program, target, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    return text;
}

static cl_int compile(const build *job, const char *options)
{
    const cl_device_id *target = &job->asked.device->id;
    cl_uint count = job->input_count;
    if (job->asked.operation == OP_BUILD)
        return clBuildProgram(job->program, 1, target, options, NULL, NULL);
    return clCompileProgram(job->program, 1, target, options, count, count ? job->inputs : NULL,
                            count ? job->header_names : NULL, NULL, NULL);
}

// Knowing which pointers are const saves moving their buffers back and forth. But asked for that,
// NVIDIA's compiler writes code that its own assembler rejects if a kernel has no parameters.
static cl_int compile_with_parameter_info(const build *job)
{
    char *options = oclab_format("%s -cl-kernel-arg-info", job->options);
    cl_int status = compile(job, options);
    char *log = log_of(job->program, job->asked.device->id);
    if (status != CL_SUCCESS && strstr(log, "ptxas"))
        status = compile(job, job->options);
    free(log);
    free(options);
    return status;
}

static void run_compiler(void *context)
{
    build *job = context;
    const device *target = job->asked.device;
    if (job->status != CL_SUCCESS)
        return;
    if (job->asked.operation == OP_LINK)
        job->program = clLinkProgram(target->context, 1, &target->id, job->options,
                                     job->input_count, job->inputs, NULL, NULL, &job->status);
    else
        job->status =
            job->has_source ? compile_with_parameter_info(job) : compile(job, job->options);
}

static void put_outcome(message *answer, cl_program program, cl_device_id target, bool succeeded)
{
    char *text = log_of(program, target);
    put_text(answer, text);
    free(text);

    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    if (succeeded)
        clGetProgramBuildInfo(program, target, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    put_number(answer, type);

    size_t size = 0;
    if (type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    text = oclab_allocate(size + 1, 1);
    if (size > 0)
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, text, NULL);
    put_text(answer, text);
    free(text);
}

static void report_build(void *context)
{
    build *job = context;
    if (job->asked.operation == OP_LINK)
        store_object(job->asked.device, job->id, PROGRAM, job->program);
    for (cl_uint i = 0; job->asked.operation == OP_COMPILE && i < job->input_count; i++)
        clReleaseProgram(job->inputs[i]);

    message answer = begin_reply(&job->asked, job->status);
    put_outcome(&answer, job->program, job->asked.device->id, job->status == CL_SUCCESS);
    link_send(APPLICATION_RANK, &answer);

    message_free(&job->asked.body);
    free(job->inputs);
    free(job->header_names);
    free(job);
}

void build_program(request *asked)
{
    build *job = oclab_allocate(1, sizeof *job);
    job->asked = *asked;
    job->asked.body = message_move(&asked->body);
    job->id = take_number(&job->asked.body);
    (void)!chdir(take_blob(&job->asked.body).bytes); // for #include, if this host has the folder
    job->options = take_blob(&job->asked.body).bytes;
    job->status = open_device(asked->device);

    if (asked->operation != OP_LINK) {
        job->has_source = job->asked.body.taken < job->asked.body.size;
        if (job->has_source)
            store_object(asked->device, job->id, PROGRAM, take_source(job));
        job->program = find_object(asked->device, job->id);
    }
    if (asked->operation != OP_BUILD)
        take_inputs(job);
    work_aside(run_compiler, report_build, job);
}
