/* Preloaded, it makes every device say that it is a GPU. Its commands take 10 µs, but one in
   $LONG_EVERY takes 2 ms, and so do all that are timed after launch $LONG_AFTER. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    cl_int (*ask)(cl_device_id, cl_device_info, size_t, void *, size_t *) = NULL;
    *(void **)&ask = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    cl_int code = ask(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (code == CL_SUCCESS && param_name == CL_DEVICE_TYPE && param_value) {
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    }
    return code;
}

static long launches;

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    __typeof__(&clEnqueueNDRangeKernel) launch = NULL;
    *(void **)&launch = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    launches++;
    return launch(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                  local_work_size, num_events_in_wait_list, event_wait_list, event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static long ended;
    const char *every = getenv("LONG_EVERY");
    const char *after = getenv("LONG_AFTER");
    cl_ulong time = 1;
    if (param_name == CL_PROFILING_COMMAND_END) {
        ended++;
        bool is_long = (every && ended % strtol(every, NULL, 10) == 0) ||
                       (after && launches > strtol(after, NULL, 10));
        time += is_long ? 2000000 : 10000;
    }
    (void)event, (void)param_value_size, (void)param_value_size_ret;
    *(cl_ulong *)param_value = time;
    return CL_SUCCESS;
}
