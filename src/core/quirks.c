#include "core/quirks.h"

#include <stdlib.h>
#include <string.h>

/* NVIDIA's driver reports this for every kernel, yet launches any L whose registers fit, and
   refuses the others cleanly. */
enum { NVIDIA_BLANKET_LIMIT = 256 };

uint64_t quirk_kernel_group_limit(const clkit_device *device, uint64_t reported)
{
    bool blanket = reported == NVIDIA_BLANKET_LIMIT && strstr(device->platform, "NVIDIA");
    return blanket ? device->max_work_group_size : reported;
}

/* Some releases of the Khronos loader split this variable in place, at its colons. */
cl_int quirk_get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    char *drivers = getenv("OCL_ICD_FILENAMES");
    size_t length = drivers ? strlen(drivers) : 0;
    cl_int code = clGetPlatformIDs(room, platforms, count);
    for (size_t i = 0; i < length; i++) {
        if (drivers[i] == '\0') {
            drivers[i] = ':';
        }
    }
    return code;
}
