// The OpenCL extensions of oclab's cluster platform. There is nothing to link.
// Khronos has not registered these values, so use them on this platform only.
#ifndef OCLAB_CL_CLUSTER_H
#define OCLAB_CL_CLUSTER_H

#include <CL/cl.h>

// cl_oclab_cluster: where each device is, and what it takes to reach it.
#define cl_oclab_cluster 1

// For clGetPlatformInfo
#define CL_PLATFORM_NUM_NODES_OCLAB 0x7C00  // cl_uint
#define CL_PLATFORM_NODE_NAMES_OCLAB 0x7C01 // char[]: the host names, with spaces between

// For clGetDeviceInfo. The last three are measured at the first query, which takes a moment.
#define CL_DEVICE_NODE_OCLAB 0x7C10            // cl_uint, from 0
#define CL_DEVICE_NODE_NAME_OCLAB 0x7C11       // char[]
#define CL_DEVICE_NATIVE_PLATFORM_OCLAB 0x7C12 // char[]: the driver behind the device
#define CL_DEVICE_LATENCY_OCLAB 0x7C13         // cl_double: seconds to its node and back
#define CL_DEVICE_BANDWIDTH_OCLAB 0x7C14       // cl_double: bytes a second to its memory
#define CL_DEVICE_COMPUTE_RATE_OCLAB 0x7C15    // cl_double: float operations a second

typedef cl_int(CL_API_CALL *clGetNodeDeviceIDsOCLAB_fn)(cl_platform_id, cl_uint, cl_device_type,
                                                        cl_uint, cl_device_id *, cl_uint *);

// clGetDeviceIDs for one node. CL_INVALID_VALUE if there is no such node.
static inline cl_int clGetNodeDeviceIDsOCLAB(cl_platform_id platform, cl_uint node,
                                             cl_device_type type, cl_uint capacity,
                                             cl_device_id *devices, cl_uint *count)
{
    clGetNodeDeviceIDsOCLAB_fn function = __extension__(clGetNodeDeviceIDsOCLAB_fn)
        clGetExtensionFunctionAddressForPlatform(platform, "clGetNodeDeviceIDsOCLAB");
    if (!function)
        return CL_INVALID_PLATFORM;
    return function(platform, node, type, capacity, devices, count);
}

#endif
