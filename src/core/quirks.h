/* Where a driver's answers need correcting. */
#ifndef CORE_QUIRKS_H
#define CORE_QUIRKS_H

#include "core/geometry.h"

/* The largest L worth trying for a kernel whose driver reports `reported`. */
uint64_t quirk_kernel_group_limit(const clkit_device *device, uint64_t reported);

#endif
