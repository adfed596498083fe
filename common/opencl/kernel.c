#include "private.h"

#include <regex.h>
#include <string.h>

enum { SOURCE_LIMIT = 4 << 20 };

static const char *variant;

const oclab_option oclab_variant_options[] = {
    {"variant", "NAME", "run the plain or the tuned kernel (default: tuned)", .value = &variant},
    {0},
};

bool oclab_tuned(void)
{
    bool plain = oclab_choose("--variant", variant, (const char *[]){"tuned", "plain", NULL}) == 1;
    return !plain && !oclab_given.kernel_file;
}

// Drivers compile a nameless copy of the source, so put the real name back. A #line directive
// won't do: NVIDIA's log ignores it, and counts it as a line.
static void print_with_path(const char *log, const char *path)
{
    const char *drivers_names = "(<kernel>|input\\.cl|/[^:\n]*/tempfile[^:/\n]*\\.cl):[0-9]";
    regex_t pattern;
    if (regcomp(&pattern, drivers_names, REG_EXTENDED) == 0) {
        for (regmatch_t match[2]; regexec(&pattern, log, 2, match, 0) == 0; log += match[1].rm_eo)
            fprintf(stderr, "%.*s%s", (int)match[1].rm_so, log, path);
        regfree(&pattern);
    }
    fprintf(stderr, "%s\n", log);
}

static void print_build_log(const oclab_runtime *cl, cl_program program, const char *path)
{
    size_t size;
    OCLAB_CHECK(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = oclab_allocate(size + 1, 1);
    OCLAB_CHECK(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL));

    size_t length = strlen(log);
    while (length > 0 && strchr(" \r\n", log[length - 1]))
        log[--length] = '\0';
    if (length > 0)
        print_with_path(log, path);
    free(log);
}

static cl_program build(const oclab_runtime *cl, const oclab_source *source)
{
    char *loaded = NULL;
    const char *parts[] = {source->text, "\n", source->appendix};
    if (!source->text)
        parts[0] = loaded = oclab_text_load(source->path, SOURCE_LIMIT);
    if (!*parts[0])
        oclab_fail("%s is empty", oclab_quote(source->path).text);

    cl_int status;
    cl_program program =
        clCreateProgramWithSource(cl->context, source->appendix ? 3 : 1, parts, NULL, &status);
    OCLAB_CHECK(status);

    // Embedded kernels get -w, or PoCL would count harmless warnings aloud on a cold cache.
    char *options =
        oclab_format("-cl-std=CL1.2 -DOCLAB_CPU=%d -DOCLAB_DOUBLES=%d%s %s", cl->is_cpu,
                     cl->has_doubles, loaded ? "" : " -w", source->options ? source->options : "");
    oclab_progress_start("building the kernel", 0);
    status = clBuildProgram(program, 1, &cl->device, options, NULL, NULL);
    oclab_progress_stop();

    if (status != CL_SUCCESS || loaded)
        print_build_log(cl, program, source->path);
    if (status != CL_SUCCESS) {
        const char *hint = oclab_device_is_pocl(cl->device) ? oclab_cache_hint() : NULL;
        oclab_fail("cannot build %s (%s)%s", oclab_quote(source->path).text,
                   oclab_error_name(status), hint ? hint : "");
    }
    free(options);
    free(loaded);
    return program;
}

OCLAB_NORETURN static void fail_kernel_name(cl_program program, const char *path, const char *name)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = oclab_allocate(size + 1, 1);
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    oclab_fail("%s has no kernel named '%s' (CL_INVALID_KERNEL_NAME); its kernels: %s%s",
               oclab_quote(path).text, name, *names ? names : "none",
               oclab_hint(CL_INVALID_KERNEL_NAME));
}

cl_kernel oclab_kernel(oclab_runtime *cl, const oclab_source *source, const char *name)
{
    struct oclab_private *state = cl->state;
    oclab_source chosen = *source;
    if (oclab_given.kernel_file) {
        chosen.path = oclab_given.kernel_file;
        chosen.text = NULL;
    }

    if (!state->program || memcmp(&state->source, &chosen, sizeof chosen) != 0) {
        if (state->program) // its kernels keep it alive
            OCLAB_CHECK(clReleaseProgram(state->program));
        double start = oclab_now();
        state->program = build(cl, &chosen);
        state->source = chosen;
        state->build_seconds += oclab_since(start);
    }

    cl_int status;
    cl_kernel kernel = clCreateKernel(state->program, name, &status);
    if (status == CL_INVALID_KERNEL_NAME)
        fail_kernel_name(state->program, chosen.path, name);
    OCLAB_CHECK(status);
    return kernel;
}

size_t oclab_group_size(const oclab_runtime *cl, cl_kernel kernel, size_t wanted)
{
    size_t kernel_limit;
    size_t dimension_limits[16];
    OCLAB_CHECK(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                         sizeof kernel_limit, &kernel_limit, NULL));
    OCLAB_CHECK(clGetDeviceInfo(cl->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof dimension_limits,
                                dimension_limits, NULL));
    size_t size = 1;
    while (2 * size <= wanted && 2 * size <= kernel_limit && 2 * size <= dimension_limits[0])
        size *= 2;
    return size;
}
