/* Prints a device's read and write bandwidth in bytes a second. common.py builds and runs it:
   bandwidth PLATFORM DEVICE BYTES <bandwidth.cl
   It uses nothing of clkit, so that a fault there cannot lower the ceiling too. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

enum { MAX_LISTED = 32, MAX_NAME = 512, MAX_SOURCE = 16384, REPEATS = 5 };

typedef struct shape {
    size_t lanes; /* 32-bit words in each load or store. */
    size_t steps;
    size_t local;
} shape;

/* Both end with zeros. */
static const shape gpu_shapes[] = {{4, 1, 256},  {4, 2, 256},  {4, 4, 256}, {4, 8, 256},
                                   {4, 32, 256}, {4, 4, 1024}, {0, 0, 0}};
static const shape cpu_shapes[] = {{16, 4096, 1}, {8, 8192, 1}, {0, 0, 0}};

typedef struct probe {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem data;
    size_t bytes;
} probe;

static void check(cl_int code, const char *action)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "bandwidth: could not %s (OpenCL error %d)\n", action, code);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id find_device(const char *platform_name, const char *device_name)
{
    cl_platform_id platforms[MAX_LISTED];
    cl_uint platform_count = 0;
    check(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count), "list the platforms");
    for (cl_uint p = 0; p < platform_count && p < MAX_LISTED; p++) {
        char name[MAX_NAME] = "";
        cl_device_id devices[MAX_LISTED];
        cl_uint count = 0;
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (!strstr(name, platform_name) ||
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &count)) {
            continue;
        }
        for (cl_uint d = 0; d < count && d < MAX_LISTED; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (strstr(name, device_name)) {
                return devices[d];
            }
        }
    }
    fprintf(stderr, "bandwidth: no device '%s' on '%s'\n", device_name, platform_name);
    exit(EXIT_FAILURE);
}

static probe open_probe(cl_device_id device, size_t bytes)
{
    cl_ulong limit = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof limit, &limit, NULL),
          "read the buffer limit");
    probe self = {.device = device, .bytes = bytes < limit ? bytes : limit};
    cl_int code = CL_SUCCESS;
    self.context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "open the device");
    self.queue = clCreateCommandQueue(self.context, device, 0, &code);
    check(code, "make a queue");
    self.data = clCreateBuffer(self.context, CL_MEM_READ_WRITE, self.bytes, NULL, &code);
    check(code, "make the buffer");
    return self;
}

static cl_program build(const probe *self, const char *source, shape tile)
{
    char options[MAX_NAME];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -DVECTOR=uint%zu -DSTEPS=%zu", tile.lanes,
             tile.steps);
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(self->context, 1, &source, NULL, &code);
    check(code, "load bandwidth.cl");
    check(clBuildProgram(program, 1, &self->device, options, NULL, NULL), "build bandwidth.cl");
    return program;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_launch(const probe *self, cl_kernel kernel, size_t global, size_t local)
{
    double start = seconds_now();
    check(clEnqueueNDRangeKernel(self->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL),
          "launch a kernel");
    check(clFinish(self->queue), "run a kernel");
    return seconds_now() - start;
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median rate by the wall clock, as clkit times itself, after one launch to warm up. */
static double measure(const probe *self, cl_program program, const char *name, shape tile)
{
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, "find a kernel");
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &self->data), "pass the buffer");
    size_t limit = 0;
    check(clGetKernelWorkGroupInfo(kernel, self->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                   &limit, NULL),
          "read the work-group limit");
    size_t local = tile.local < limit ? tile.local : limit;
    size_t item_bytes = tile.lanes * sizeof(cl_uint) * tile.steps;
    size_t global = self->bytes / item_bytes / local * local;

    double seconds[REPEATS];
    time_launch(self, kernel, global, local);
    for (size_t i = 0; i < REPEATS; i++) {
        seconds[i] = time_launch(self, kernel, global, local);
    }
    clReleaseKernel(kernel);
    qsort(seconds, REPEATS, sizeof seconds[0], compare_seconds);
    return (double)(global * item_bytes) / seconds[REPEATS / 2];
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

int main(int argc, char **argv)
{
    static char source[MAX_SOURCE];
    if (argc != 4 || fread(source, 1, sizeof source - 1, stdin) == 0) {
        fprintf(stderr, "usage: bandwidth PLATFORM DEVICE BYTES <bandwidth.cl\n");
        return EXIT_FAILURE;
    }
    probe self = open_probe(find_device(argv[1], argv[2]), strtoull(argv[3], NULL, 10));
    cl_device_type type = 0;
    check(clGetDeviceInfo(self.device, CL_DEVICE_TYPE, sizeof type, &type, NULL),
          "read the device's type");

    double read = 0;
    double write = 0;
    for (const shape *tile = type & CL_DEVICE_TYPE_CPU ? cpu_shapes : gpu_shapes; tile->lanes;
         tile++) {
        cl_program program = build(&self, source, *tile);
        write = larger(write, measure(&self, program, "write_all", *tile));
        read = larger(read, measure(&self, program, "read_all", *tile));
        clReleaseProgram(program);
    }
    printf("%.0f %.0f\n", read, write);
    clReleaseMemObject(self.data);
    clReleaseCommandQueue(self.queue);
    clReleaseContext(self.context);
    return EXIT_SUCCESS;
}
