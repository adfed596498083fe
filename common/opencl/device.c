// The devices of every platform as one numbered list, and choosing from it.
#include "private.h"

#include <CL/cl_ext.h>
#include <string.h>

// What the drivers answered, with enough to say why if there is no device.
typedef struct {
    oclab_devices devices;
    cl_uint platform_count;
    bool has_pocl;
} survey;

enum { NAME_CAPACITY = 1024 };

static char *platform_name(cl_platform_id platform)
{
    char name[NAME_CAPACITY];
    OCLAB_CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    return oclab_format("%s", name);
}

char *oclab_device_name(cl_device_id device)
{
    char name[NAME_CAPACITY];
    OCLAB_CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    return oclab_format("%s", name);
}

static cl_platform_id platform_of(cl_device_id device)
{
    cl_platform_id platform;
    OCLAB_CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    return platform;
}

char *oclab_device_platform(cl_device_id device)
{
    return platform_name(platform_of(device));
}

static bool is_pocl(cl_platform_id platform)
{
    char *name = platform_name(platform);
    bool pocl = strcmp(name, "Portable Computing Language") == 0;
    free(name);
    return pocl;
}

bool oclab_device_is_pocl(cl_device_id device)
{
    return is_pocl(platform_of(device));
}

bool oclab_device_is(cl_device_id device, cl_device_type type)
{
    cl_device_type types;
    OCLAB_CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof types, &types, NULL));
    // An accelerator without local memory of its own is a CPU elsewhere, as on a cluster's node.
    cl_device_local_mem_type local;
    OCLAB_CHECK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_TYPE, sizeof local, &local, NULL));
    if ((types & CL_DEVICE_TYPE_ACCELERATOR) &&local == CL_GLOBAL)
        types |= CL_DEVICE_TYPE_CPU;
    return (types & type) != 0;
}

bool oclab_device_has_doubles(cl_device_id device)
{
    cl_device_fp_config config = 0; // a driver without doubles may refuse the question
    clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, NULL);
    return config != 0;
}

// One broken driver must not hide the devices of the others, so errors here mean "none".
static void add_devices(oclab_devices *list, cl_platform_id platform)
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
        return;
    list->ids = oclab_reserve(list->ids, &list->capacity, list->count + count, sizeof *list->ids);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, list->ids + list->count, NULL) ==
        CL_SUCCESS)
        list->count += count;
}

static survey ask_drivers(void)
{
    const char *cache = getenv("POCL_CACHE_DIR");
    if (cache && !*cache) // PoCL aborts on an empty value
        unsetenv("POCL_CACHE_DIR");

    survey found = {0};
    cl_int status = clGetPlatformIDs(0, NULL, &found.platform_count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && found.platform_count == 0))
        return (survey){0};
    OCLAB_CHECK(status);

    cl_platform_id *platforms = oclab_allocate(found.platform_count, sizeof *platforms);
    OCLAB_CHECK(clGetPlatformIDs(found.platform_count, platforms, NULL));
    for (cl_uint i = 0; i < found.platform_count; i++) {
        add_devices(&found.devices, platforms[i]);
        found.has_pocl |= is_pocl(platforms[i]);
    }
    free(platforms);
    return found;
}

bool oclab_has_device(void)
{
    oclab_devices devices = ask_drivers().devices;
    free(devices.ids);
    return devices.count > 0;
}

oclab_devices oclab_all_devices(void)
{
    survey found = ask_drivers();
    if (found.platform_count == 0)
        oclab_fail("no OpenCL platform found (CL_PLATFORM_NOT_FOUND_KHR)%s",
                   oclab_hint(CL_PLATFORM_NOT_FOUND_KHR));
    if (found.devices.count == 0) {
        const char *hint = found.has_pocl ? oclab_cache_hint() : NULL;
        oclab_fail("OpenCL is installed, but has no device (CL_DEVICE_NOT_FOUND)%s",
                   hint ? hint : oclab_hint(CL_DEVICE_NOT_FOUND));
    }
    return found.devices;
}

static bool matches(const char *choice, cl_device_id device, size_t index)
{
    long long number;
    if (oclab_parse_integer(choice, &number) == OCLAB_NUMBER_OK)
        return number == (long long)index;
    if (strcasecmp(choice, "cpu") == 0)
        return oclab_device_is(device, CL_DEVICE_TYPE_CPU);
    if (strcasecmp(choice, "gpu") == 0)
        return oclab_device_is(device, CL_DEVICE_TYPE_GPU);

    char *name = oclab_device_name(device);
    bool found = strcasestr(name, choice) != NULL;
    free(name);
    return found;
}

static cl_device_id first_match(const oclab_devices *list, const char *choice)
{
    for (size_t i = 0; i < list->count; i++)
        if (matches(choice, list->ids[i], i))
            return list->ids[i];
    return NULL;
}

cl_device_id oclab_find_device(const char *choice)
{
    oclab_devices list = oclab_all_devices();
    bool chosen = choice && *choice;
    cl_device_id device = first_match(&list, chosen ? choice : "gpu");
    if (!device && !chosen)
        device = list.ids[0];
    if (!device) {
        char *listing;
        size_t size;
        FILE *stream = open_memstream(&listing, &size);
        oclab_print_devices(stream, false);
        fclose(stream);
        oclab_fail("no OpenCL device matches %s. The devices are:\n%s"
                   "hint: --device and OCLAB_DEVICE take a number, cpu, gpu or part of a name",
                   oclab_quote(choice).text, listing);
    }
    free(list.ids);
    return device;
}
