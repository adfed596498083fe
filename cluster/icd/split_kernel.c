// Building kernels that use __distributed, and hiding what the preprocessor added to them.
#include "distributed.h"

#include "dpp.h"
#include <string.h>

// Spares ordinary programs the preprocessor, unless the word could be hiding.
static bool may_use_extension(const char *source, const char *options)
{
    const char *signs[] = {"distributed", "include", "##", "\\\n", "\\\r"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strstr(source, signs[i]) || strstr(options, signs[i]))
            return true;
    return false;
}

// The text for the device's compiler, with *options changed to suit. NULL if the preprocessor
// failed, in which case the build has its log.
char *prepare_source(cl_program program, program_build *build, char **options)
{
    if (!may_use_extension(program->source, *options))
        return oclab_format("%s", program->source);

    char *all_options =
        oclab_format("%s %s", getenv(CHECK_VARIABLE) ? CHECK_RANGES_OPTION : "", *options);
    dpp_result result = dpp_preprocess(program->source, "<kernel>", all_options,
                                       device_property(build->device, CL_DEVICE_EXTENSIONS).bytes);
    free(all_options);

    char *text = NULL;
    if (result.is_ordinary) {
        text = oclab_format("%s", program->source);
    } else if (result.error) {
        replace_text(&build->log, result.error);
    } else {
        text = oclab_format("%s", result.code);
        replace_text(options, result.options);
    }
    dpp_free(&result);
    return text;
}

static void add_name(message *list, const char *name)
{
    put_bytes(list, ";", list->size > 0);
    put_bytes(list, name, strlen(name));
}

void hide_range_kernels(program_build *build)
{
    message shown = {0}, hidden = {0};
    for (char *rest = build->kernel_names, *name; (name = strsep(&rest, ";"));)
        add_name(strstr(name, RANGE_KERNEL_PREFIX) == name ? &hidden : &shown, name);
    put_bytes(&shown, "", 1);
    put_bytes(&hidden, "", 1);
    free(build->kernel_names);
    free(build->range_kernel_names);
    build->kernel_names = shown.bytes;
    build->range_kernel_names = hidden.bytes;
}

bool is_distributed_role(char role)
{
    return role != ROLE_OTHER && role != ROLE_IN_RANGE;
}

// Finds "oclab_ranges_ROLES_NAME" in the build's list, and returns its length or 0.
static size_t find_name(const program_build *build, const char *kernel_name, const char **found)
{
    for (const char *name = build->range_kernel_names; *name; name += *name == ';') {
        size_t length = strcspn(name, ";");
        const char *end = strchrnul(name + strlen(RANGE_KERNEL_PREFIX), '_');
        *found = name;
        name += length;
        if (end < name && name - end - 1 == (ptrdiff_t)strlen(kernel_name) &&
            strncmp(end + 1, kernel_name, strlen(kernel_name)) == 0)
            return length;
    }
    return 0;
}

static bool is_same_everywhere(cl_kernel kernel, const char *name, size_t length)
{
    for (size_t i = 0; i < kernel->program->device_count; i++) {
        const program_build *build = &kernel->program->builds[i];
        const char *other = "";
        if (is_executable(build) &&
            (find_name(build, kernel->name, &other) != length || strncmp(name, other, length) != 0))
            return false;
    }
    return true;
}

cl_int find_range_kernel(cl_kernel kernel)
{
    const char *name = "";
    size_t length = find_name(first_executable(kernel->program), kernel->name, &name);
    if (!is_same_everywhere(kernel, name, length))
        return CL_INVALID_KERNEL_DEFINITION;
    if (length == 0)
        return CL_SUCCESS;

    split_kernel *split = kernel->split = oclab_allocate(1, sizeof *split);
    size_t count = 0;
    for (const char *role = name + strlen(RANGE_KERNEL_PREFIX); *role != '_'; role++) {
        split->is_checked |= *role == ROLES_ARE_CHECKED;
        split->range_count += *role == ROLE_READS_RANGE || *role == ROLE_WRITES_RANGE;
        if (*role != ROLES_ARE_CHECKED && count < MAX_PARAMETERS)
            split->roles[count++] = *role;
    }
    if (kernel->argument_count != count + 1 + split->range_count + split->is_checked)
        return CL_INVALID_KERNEL_DEFINITION;
    kernel->argument_count = count;

    cl_int status;
    split->range_kernel = create_on_devices(kernel->program, name, length, &status);
    return status;
}

void free_split_kernel(split_kernel *split)
{
    if (!split)
        return;
    release(split->range_kernel);
    message_free(&split->asked_values);
    free_history(split->past);
    free(split);
}
