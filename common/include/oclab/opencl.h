// The whole library. Link with oclab::opencl.
#ifndef OCLAB_OPENCL_H
#define OCLAB_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <oclab/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <oclab/opencl/check.h>
#include <oclab/opencl/cipher.h>
#include <oclab/opencl/kernel.h>
#include <oclab/opencl/profile.h>
#include <oclab/opencl/runtime.h>
#include <oclab/opencl/staging.h>

#ifdef __cplusplus
}
#endif

#endif
