/* What stands between a test program and the OpenCL driver. opencl_calls.c takes the calls. */
#ifndef TESTS_WATCHERS_H
#define TESTS_WATCHERS_H

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REAL(name) (__extension__(__typeof__(&name)) dlsym(RTLD_NEXT, #name))

/* opencl_objects.c counts references. */

typedef enum object_kind {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_BUFFER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_KIND_COUNT
} object_kind;

void objects_count(object_kind kind, int change);
/* The name of a kind of which references are held, or NULL. */
const char *objects_held(void);

/* opencl_faults.c makes calls fail. */

typedef enum fault {
    FAULT_NONE,
    FAULT_REFUSED, /* The call does nothing and returns FAULT_CODE. */
    FAULT_ABORTED, /* A queued command is accepted but never runs; its event ends in FAULT_CODE. */
    FAULT_LOST,    /* The device has gone: this call and all later ones are refused. */
} fault;

#define FAULT_CODE CL_OUT_OF_RESOURCES
#define FAULT_CODE_NAME "CL_OUT_OF_RESOURCES"

/* Asked before each call but releases, by one thread at a time. Only a call that is `queued`, and
   so returns before its work is done, can be aborted. */
typedef fault fault_chooser(const char *call, bool queued);
/* Also brings a lost device back. NULL ends the faults. */
void faults_choose_with(fault_chooser *chooser);
fault faults_next(const char *call, bool queued);

/* opencl_builds.c can compile each source once for all contexts, since even a build that PoCL has
   cached costs more than a small job. It then lends them one real context; use one device. */

void builds_start_sharing(void);
/* NULL unless builds are shared. */
cl_context builds_lend_context(cl_device_id device);
cl_int builds_build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options);
/* The program that was built in place of this one, or itself. */
cl_program builds_twin(cl_program program);

#endif
