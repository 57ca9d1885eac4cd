/* Stands in front of the OpenCL API and counts the references that the program holds. If any is
   left at exit, it names the kind and exits with 99, as the sanitizers do. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { CONTEXT, QUEUE, BUFFER, PROGRAM, KERNEL, EVENT, KIND_COUNT };
static const char *const kind_names[] = {"context", "queue",  "buffer",
                                         "program", "kernel", "event"};
static atomic_int held[KIND_COUNT];

__attribute__((destructor)) static void report_leaks(void)
{
    int kinds = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (held[kind] != 0) {
            fprintf(stderr, "OpenCL objects leaked: %d %s\n", (int)held[kind], kind_names[kind]);
            kinds++;
        }
    }
    if (kinds != 0) {
        _exit(99);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define REAL(name) (__extension__(__typeof__(&name)) dlsym(RTLD_NEXT, #name))
#define LIST(...) __VA_ARGS__

#define CREATES(kind, type, name, parameters, arguments)                                           \
    type name(LIST parameters, cl_int *error)                                                      \
    {                                                                                              \
        type made = REAL(name)(LIST arguments, error);                                             \
        held[kind] += made != NULL;                                                                \
        return made;                                                                               \
    }

#define CHANGES(kind, type, name, change)                                                          \
    cl_int name(type object)                                                                       \
    {                                                                                              \
        cl_int code = REAL(name)(object);                                                          \
        held[kind] += code == CL_SUCCESS ? (change) : 0;                                           \
        return code;                                                                               \
    }

#define ENQUEUES(name, parameters, arguments)                                                      \
    cl_int name(cl_command_queue queue, LIST parameters, cl_uint waits, const cl_event *wait_list, \
                cl_event *event)                                                                   \
    {                                                                                              \
        cl_int code = REAL(name)(queue, LIST arguments, waits, wait_list, event);                  \
        held[EVENT] += code == CL_SUCCESS && event != NULL;                                        \
        return code;                                                                               \
    }

// clang-format off
CREATES(CONTEXT, cl_context, clCreateContext,
        (const cl_context_properties *a, cl_uint b, const cl_device_id *c,
         void(CL_CALLBACK *d)(const char *, const void *, size_t, void *), void *e),
        (a, b, c, d, e))
CREATES(QUEUE, cl_command_queue, clCreateCommandQueue,
        (cl_context a, cl_device_id b, cl_command_queue_properties c), (a, b, c))
CREATES(BUFFER, cl_mem, clCreateBuffer,
        (cl_context a, cl_mem_flags b, size_t c, void *d), (a, b, c, d))
CREATES(BUFFER, cl_mem, clCreateSubBuffer,
        (cl_mem a, cl_mem_flags b, cl_buffer_create_type c, const void *d), (a, b, c, d))
CREATES(PROGRAM, cl_program, clCreateProgramWithSource,
        (cl_context a, cl_uint b, const char **c, const size_t *d), (a, b, c, d))
CREATES(KERNEL, cl_kernel, clCreateKernel, (cl_program a, const char *b), (a, b))

CHANGES(CONTEXT, cl_context, clRetainContext, +1)
CHANGES(CONTEXT, cl_context, clReleaseContext, -1)
CHANGES(QUEUE, cl_command_queue, clRetainCommandQueue, +1)
CHANGES(QUEUE, cl_command_queue, clReleaseCommandQueue, -1)
CHANGES(BUFFER, cl_mem, clRetainMemObject, +1)
CHANGES(BUFFER, cl_mem, clReleaseMemObject, -1)
CHANGES(PROGRAM, cl_program, clRetainProgram, +1)
CHANGES(PROGRAM, cl_program, clReleaseProgram, -1)
CHANGES(KERNEL, cl_kernel, clRetainKernel, +1)
CHANGES(KERNEL, cl_kernel, clReleaseKernel, -1)
CHANGES(EVENT, cl_event, clRetainEvent, +1)
CHANGES(EVENT, cl_event, clReleaseEvent, -1)

/* Releasing an event from a call that is missing here shows as a negative count: add the call. */
ENQUEUES(clEnqueueNDRangeKernel,
         (cl_kernel a, cl_uint b, const size_t *c, const size_t *d, const size_t *e),
         (a, b, c, d, e))
ENQUEUES(clEnqueueReadBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, void *e), (a, b, c, d, e))
ENQUEUES(clEnqueueWriteBuffer,
         (cl_mem a, cl_bool b, size_t c, size_t d, const void *e), (a, b, c, d, e))
ENQUEUES(clEnqueueCopyBuffer, (cl_mem a, cl_mem b, size_t c, size_t d, size_t e), (a, b, c, d, e))
ENQUEUES(clEnqueueFillBuffer,
         (cl_mem a, const void *b, size_t c, size_t d, size_t e), (a, b, c, d, e))
ENQUEUES(clEnqueueUnmapMemObject, (cl_mem a, void *b), (a, b))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
