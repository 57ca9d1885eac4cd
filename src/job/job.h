/* What a job shows and offers to its workload. The rest is in job_own.h. */
#ifndef JOB_JOB_H
#define JOB_JOB_H

#include "io/output_file.h"
#include "io/sink.h"
#include "job/best_local.h"
#include "job/descriptor.h"
#include "job/results.h"
#include "job/settings.h"
#include "runtime/kernel.h"
#include "runtime/queue.h"
#include <clkit/report.h>
#include <clkit/team.h>

struct clkit_job {
    /* A workload reads these. */
    const workload *workload;
    settings settings;
    clkit_context *context; /* NULL during `configure`. */
    size_request request;   /* The user's -G, -L and --groups. */
    work_division division; /* Of the main kernel, once its sizes are chosen. */
    size_t method;          /* The one named, or ANY_METHOD. */
    int variant;            /* The one named, or ANY_VARIANT. */
    bool cpu_variant;       /* Use the kernels shaped for a CPU, where a method has two. */
    bool verifying;         /* `verify` will follow this run. */
    clkit_team *team;       /* The processes that share the run, or NULL. */
    clkit_run_options callbacks;
    sink printed;         /* The command's stdout; its `write` is NULL if nobody listens. */
    bool mutes_kernels;   /* What they print is dropped. */
    bool allows_rounding; /* Reals that are near may share a fingerprint. */
    bool in_worker;       /* What they print is for the worker's caller to route. */

    /* A workload writes these; of the report, only the work and what concerns its reference. */
    results results;
    text shortfall; /* Why a run fails whose output is still worth keeping. */
    double demand;  /* See bench_plan. */
    text explanation;
    clkit_report report;
    double spared_seconds; /* As in the stopwatch. */
    bool leaves_state; /* Its kernels keep values in the driver, which a new process is rid of. */
    local_facts local_facts;

    struct job_own *own;
};

#define ANY_METHOD SIZE_MAX
enum { ANY_VARIANT = -1, GPU_VARIANT, CPU_VARIANT };
/* Their names; ends with NULL. */
extern const char *const VARIANTS[];

/* Checks the count of positional arguments, and shows the usage if it is wrong. */
clkit_status job_expect_arguments(const clkit_job *job, size_t least, size_t most);
/* The array that a C caller bound in place of the file `path`, or NULL. */
const clkit_array *job_bound_array(const clkit_job *job, const char *path);
/* Binds an array that the job then frees, even if this fails. */
clkit_status job_bind_own_array(clkit_job *job, const char *name, clkit_array *array);

/* Sizes for the main kernel: honours the user's request, and records the choice and its reasons.
   A later call replaces what an earlier one recorded. */
clkit_status job_choose_geometry(clkit_job *job, const kernel_limits *limits,
                                 const work_shape *work, geometry *chosen);

/* Opens an output, "-" being the command's stdout. The job puts the file in place only once the
   run, and its verification, have succeeded. Open before computing, to fail early. A file that is
   one of the job's inputs, or another of its outputs, is refused. */
clkit_status job_open_output(clkit_job *job, const char *path, const sink **output);
/* The same for the new contents of the data `name`: it may replace an input that is
 * OPTION_UPDATABLE. */
clkit_status job_open_update(clkit_job *job, const char *name, const char *path,
                             const sink **output);
bool job_writes_files(const clkit_job *job);
/* For a file that is complete before the run is: the caller commits or discards it. */
clkit_status job_open_own_output(clkit_job *job, const char *path, output_file **file);

/* Call between launches, about ten times a second. Fails with CLKIT_INTERRUPTED on cancelling. */
clkit_status job_progress(clkit_job *job, double done, double total, const char *unit);

/* Runs `steps` from `prepare` on, over a configured `state` that stays the caller's. The job can
   then only be freed. */
clkit_status job_run_steps(clkit_job *job, const workload *steps, void *state,
                           clkit_context *context);

/* Finishes the queue, then charges the time from now on to `next`. */
static inline clkit_status job_enter_phase(clkit_job *job, phase next)
{
    return queue_enter_phase(job->context, next);
}

#endif
