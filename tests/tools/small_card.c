// Preloaded, it makes a device look like a graphics card with memory of its own: $CARD_MIB of it,
// all of which may go into one buffer. As on a real card, a buffer that does not fit is refused.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static size_t bytes_in_use;

static cl_ulong card_bytes(void)
{
    const char *mebibytes = getenv("CARD_MIB");
    return mebibytes ? strtoull(mebibytes, NULL, 10) << 20 : 0;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    cl_int status = NEXT(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                          param_value_size_ret);
    if (status != CL_SUCCESS || !param_value)
        return status;
    if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE || param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)param_value = card_bytes();
    if (param_name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)param_value = CL_FALSE;
    return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    if ((bytes_in_use += size) <= card_bytes())
        return NEXT(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

// The lessons never retain a buffer, so a release is its last.
cl_int clReleaseMemObject(cl_mem memobj)
{
    size_t size = 0;
    cl_mem parent = NULL;
    clGetMemObjectInfo(memobj, CL_MEM_SIZE, sizeof size, &size, NULL);
    clGetMemObjectInfo(memobj, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
    bytes_in_use -= parent ? 0 : size;
    return NEXT(clReleaseMemObject)(memobj);
}
