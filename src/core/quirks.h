/* Where a driver's answers need correcting. */
#ifndef CORE_QUIRKS_H
#define CORE_QUIRKS_H

#include <clkit/opencl.h>

/* The largest L worth trying for a kernel whose driver reports `reported`. */
uint64_t quirk_kernel_group_limit(const clkit_device *device, uint64_t reported);

/* clGetPlatformIDs, but it leaves the environment whole for any process that is started later. */
cl_int quirk_get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count);

#endif
