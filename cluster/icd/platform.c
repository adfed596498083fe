// The platform, whose devices are those of every node.
#include "distributed.h"

#include "../../common/base/release.h"
#include <string.h>

struct _cl_platform_id the_platform = {.base = {&dispatch_table, PLATFORM, 1, NULL}};

static void add_device(const node *home, cl_uint index, message *entry)
{
    static size_t capacity;
    cl_device_id device = new_object(sizeof *device, DEVICE, NULL);
    device->node = home;
    device->index_on_node = index;
    device->native_platform = take_blob(entry).bytes;
    for (size_t query; (query = take_number(entry)) != 0;)
        device->properties[query - CL_DEVICE_TYPE] = take_blob(entry);
    adapt_properties(device);

    the_platform.devices = oclab_reserve(the_platform.devices, &capacity,
                                         the_platform.device_count + 1, sizeof device);
    the_platform.devices[the_platform.device_count++] = device;
}

void gather_directory(void)
{
    size_t count = (size_t)(link_size - FIRST_NODE_RANK);
    node *nodes = the_platform.nodes = oclab_allocate(count, sizeof *nodes);
    the_platform.node_count = count;
    answer *answers = oclab_allocate(count, sizeof *answers);
    for (size_t i = 0; i < count; i++) {
        nodes[i].rank = FIRST_NODE_RANK + (int)i;
        message request = begin_request(NULL, OP_DIRECTORY, expect(&answers[i]));
        send_request(&nodes[i], &request);
    }

    for (size_t i = 0; i < count; i++) {
        await_answer(&answers[i]);
        nodes[i].directory_entry = answers[i].reply;
        message *entry = &nodes[i].directory_entry;
        if (take_number(entry) != PROTOCOL_VERSION)
            oclab_fail("node %zu has another version of oclab", i);
        nodes[i].name = take_blob(entry).bytes;
        size_t device_count = take_number(entry);
        for (cl_uint index = 0; index < device_count; index++)
            add_device(&nodes[i], index, entry);
    }
    free(answers);
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if ((platforms && capacity == 0) || (!platforms && !count))
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int give_nodes(info_out out, bool names)
{
    LOCKED;
    connect_to_nodes();
    if (!names)
        return GIVE(out, cl_uint, (cl_uint)the_platform.node_count);

    message list = {0};
    for (size_t i = 0; i < the_platform.node_count; i++) {
        put_bytes(&list, " ", i > 0);
        put_bytes(&list, the_platform.nodes[i].name, strlen(the_platform.nodes[i].name));
    }
    put_bytes(&list, "", 1);
    cl_int status = give_text(out, list.bytes);
    message_free(&list);
    return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t capacity,
                         void *value, size_t *size)
{
    info_out out = {capacity, value, size};
    if (platform && !is(platform, PLATFORM))
        return CL_INVALID_PLATFORM;
    switch (query) {
    case CL_PLATFORM_PROFILE:
        return give_text(out, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return give_text(out, "OpenCL 1.2 oclab " OCLAB_VERSION);
    case CL_PLATFORM_NAME:
        return give_text(out, CLUSTER_PLATFORM_NAME);
    case CL_PLATFORM_VENDOR:
        return give_text(out, "oclab");
    case CL_PLATFORM_EXTENSIONS:
        return give_text(out, "cl_khr_icd " CLUSTER_EXTENSIONS);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return give_text(out, "OCLAB");
    case CL_PLATFORM_NUM_NODES_OCLAB:
    case CL_PLATFORM_NODE_NAMES_OCLAB:
        return give_nodes(out, query == CL_PLATFORM_NODE_NAMES_OCLAB);
    default:
        return CL_INVALID_VALUE;
    }
}

// `only` is NULL for all nodes.
static cl_int list_devices(cl_platform_id platform, const cl_uint *only, cl_device_type type,
                           cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    LOCKED;
    if (platform && !is(platform, PLATFORM))
        return CL_INVALID_PLATFORM;
    if (!is_device_type(type))
        return CL_INVALID_DEVICE_TYPE;
    if ((devices && capacity == 0) || (!devices && !count))
        return CL_INVALID_VALUE;
    connect_to_nodes();
    if (only && *only >= the_platform.node_count)
        return CL_INVALID_VALUE;

    cl_uint found = 0;
    for (size_t i = 0; i < the_platform.device_count; i++) {
        cl_device_id device = the_platform.devices[i];
        bool wanted = only && type == CL_DEVICE_TYPE_DEFAULT ? device->index_on_node == 0
                                                             : device_matches(device, type);
        if (!wanted || (only && device->node != &the_platform.nodes[*only]))
            continue;
        if (devices && found < capacity)
            devices[found] = device;
        found++;
    }
    if (count)
        *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count)
{
    return list_devices(platform, NULL, type, capacity, devices, count);
}

static cl_int CL_API_CALL list_node_devices(cl_platform_id platform, cl_uint wanted_node,
                                            cl_device_type type, cl_uint capacity,
                                            cl_device_id *devices, cl_uint *count)
{
    return list_devices(platform, &wanted_node, type, capacity, devices, count);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    const struct {
        const char *name;
        void *address;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", __extension__(void *) clGetPlatformIDs},
        {"clGetPlatformInfo", __extension__(void *) clGetPlatformInfo},
        {"clGetNodeDeviceIDsOCLAB", __extension__(void *) list_node_devices},
        {"clCreateDistributedBufferOCLAB", __extension__(void *) create_distributed_buffer},
    };
    for (size_t i = 0; name && i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].address;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return is(platform, PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return is(platform, PLATFORM) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
