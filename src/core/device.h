/* Choosing among devices. */
#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include <clkit/device.h>
#include <clkit/opencl.h>

bool device_is_cpu(const clkit_device *device);
bool device_is_gpu(const clkit_device *device);
cl_device_id device_list_id(const clkit_device_list *list, size_t index);

/* Pure. A NULL `choice` takes the strongest GPU, else the strongest of what there is. */
clkit_status device_select(const clkit_device *devices, size_t count, const char *choice,
                           size_t *index);

#endif
