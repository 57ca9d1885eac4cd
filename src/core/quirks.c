#include "core/quirks.h"

#include <string.h>

/* NVIDIA's driver reports this for every kernel, yet launches any L whose registers fit, and
   refuses the others cleanly. */
enum { NVIDIA_BLANKET_LIMIT = 256 };

uint64_t quirk_kernel_group_limit(const clkit_device *device, uint64_t reported)
{
    bool blanket = reported == NVIDIA_BLANKET_LIMIT && strstr(device->platform, "NVIDIA");
    return blanket ? device->max_work_group_size : reported;
}
