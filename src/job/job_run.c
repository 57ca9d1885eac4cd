/* Takes a job through its workload's steps, and serves the workload meanwhile. */
#include "job/job_own.h"

#include "base/options.h"
#include "device/device.h"
#include "device/quirks.h"
#include <math.h>

/* The most by which launching and waiting can explain a wall time over the device's. */
static const double LAUNCH_SECONDS = 200e-6;
static const double LAUNCH_SHARE = 0.05;
/* Each event that carries times costs some microseconds, so many need long kernels to hide behind.
 */
static const double LEAST_SECONDS_PER_EVENT = 250e-6;
enum { FEW_EVENTS = 4 };

clkit_status job_choose_geometry(clkit_job *job, const kernel_limits *limits,
                                 const work_shape *work, geometry *chosen)
{
    text_release(&job->explanation);
    text_release(&job->own->rounding_notice);
    const size_request *asked = &job->request;
    TRY(geometry_choose(job->context->device, limits, work, asked, chosen, &job->explanation));
    job->division = work->division;
    job->local_facts = (local_facts){LOCAL_IS_UNSEEN, *chosen, false, limits->max_work_group_size,
                                     limits->preferred_multiple};
    job->report.dimensions = chosen->dimensions;
    memcpy(job->report.global, chosen->global, sizeof chosen->global);
    memcpy(job->report.local, chosen->local, sizeof chosen->local);

    uint64_t asked_items = 1;
    for (size_t i = 0; i < asked->global_dimensions; i++) {
        asked_items *= asked->global[i];
    }
    if (asked->global_dimensions > 0 && asked_items != geometry_items(chosen)) {
        text_printf(&job->own->rounding_notice, "G was rounded up to %s, a multiple of L=%s",
                    describe_sizes(chosen->dimensions, chosen->global).chars,
                    describe_sizes(chosen->dimensions, chosen->local).chars);
    }
    return CLKIT_OK;
}

clkit_status job_progress(clkit_job *job, double done, double total, const char *unit)
{
    const clkit_run_options *callbacks = &job->callbacks;
    REQUIRE(!callbacks->progress || callbacks->progress(callbacks->user, done, total, unit),
            CLKIT_INTERRUPTED, "interrupted");
    return CLKIT_OK;
}

static clkit_status take_steps(clkit_job *job)
{
    const workload *steps = job->workload;
    if (!job->own->prepared && steps->prepare) {
        TRY(steps->prepare(job, job->own->state));
    }
    job->own->prepared = true;
    observer_tell(&job->context->observer, MILESTONE_PLANNING, NULL);
    TRY(job_plan(job));
    TRY(job_count_work(job));
    observer_tell(&job->context->observer, MILESTONE_RUNNING, NULL);
    TRY(job_enter_phase(job, PHASE_COMPUTE));
    TRY(steps->run(job, job->own->state));
    TRY(job_enter_phase(job, PHASE_FILES));
    REQUIRE_MEMORY(!job->results.failed);
    if (job->verifying) {
        observer_tell(&job->context->observer, MILESTONE_VERIFYING, NULL);
        TRY(steps->verify(job, job->own->state));
        TRY(job_enter_phase(job, PHASE_FILES));
        job->report.verified = true;
    }
    if (job->own->fingerprinting && steps->fingerprint) {
        TRY(steps->fingerprint(job, job->own->state, &job->own->fingerprints));
        REQUIRE_MEMORY(!job->own->fingerprints.failed);
    }
    return CLKIT_OK;
}

static clkit_status close_outputs(clkit_job *job, clkit_status status)
{
    for (size_t i = 0; i < job->own->output_count && status == CLKIT_OK; i++) {
        status = output_file_finish(job->own->outputs[i]);
    }
    for (size_t i = 0; i < job->own->output_count; i++) {
        if (status == CLKIT_OK) {
            status = output_file_commit(job->own->outputs[i]);
        } else {
            output_file_discard(job->own->outputs[i]);
        }
    }
    job->own->output_count = 0;
    return status;
}

/* A built-in workload may compute on the host too, and the device's time then tells only part. */
static double device_seconds(const clkit_job *job)
{
    double wall = job->report.compute_seconds;
    double device = job->context->watch.device_seconds;
    bool is_whole = job->workload->about.runs_user_kernels ||
                    wall - device <= fmax(LAUNCH_SECONDS, LAUNCH_SHARE * wall);
    return is_whole && device <= wall ? device : 0;
}

static void finish_report(clkit_job *job)
{
    clkit_context *context = job->context;
    clkit_report *report = &job->report;
    double *seconds = context->watch.seconds;
    stopwatch_enter(&context->watch, PHASE_FILES);
    seconds[PHASE_BUILD] += context->start_up_seconds;
    context->start_up_seconds = 0;
    report->build_seconds = seconds[PHASE_BUILD];
    report->transfer_seconds = seconds[PHASE_TRANSFER];
    job->spared_seconds = context->watch.spared_seconds;
    report->compute_seconds = seconds[PHASE_COMPUTE];
    report->device_seconds = device_seconds(job);
    double events = (double)context->watch.timed_commands;
    job->own->launches_too_often |=
        events > FEW_EVENTS && report->compute_seconds < events * LEAST_SECONDS_PER_EVENT;
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        report->total_seconds += seconds[i];
    }
    if (seconds[PHASE_REFERENCE] > 0) {
        job->own->reference_seconds = seconds[PHASE_REFERENCE];
    }
    /* A user's reference outlives the settings, so only `verify` knows whether its time holds. */
    if (!job->workload->about.runs_user_kernels) {
        report->reference_seconds = job->own->reference_seconds;
    }
    kernels_take_profile(context, &job->own->profile);
    report->profile = job->own->profile.chars;
    report->explanation = job->explanation.chars;
}

static clkit_status begin(clkit_job *job, clkit_context *context, const clkit_run_options *options)
{
    /* State made for another device, left half made, or made from arrays that the caller may have
       changed since, is of no use. */
    bool stale = job->own->arrays && !job->own->arrays_stay && !job->workload->rereads_arrays;
    if (job->context && job->context != context) {
        job_forget_state(job);
    } else if (job->context && (!job->own->prepared || stale)) {
        job_forget_settings(job);
    }
    job_forget_run(job);
    job->own->has_run = true;
    job->callbacks = (clkit_run_options)CLKIT_RUN_OPTIONS;
    TRY(options_take(&job->callbacks, options));
    TRY(clkit_job_validate(job));
    REQUIRE(!context->device_set.several || job->workload->shares_work, CLKIT_BAD_INPUT,
            "%s runs on one device, but several were named: choose one from `clkit devices`",
            job->workload->about.name);
    if (!job->context) {
        context_retain(context);
        job->context = context;
        job->own->reference_seconds = 0;
    }
    job->own->device = context->device;
    job->printed = (sink){job->callbacks.write, job->callbacks.user, "the output"};
    job->cpu_variant = job->variant == ANY_VARIANT ? quirk_likes_cpu_variants(context->device)
                                                   : job->variant == CPU_VARIANT;
    context->profiling = settings_flag(&job->settings, "profile");
    stopwatch_restart(&context->watch, PHASE_FILES);
    return CLKIT_OK;
}

/* Kernels are muted where a job runs only to be measured. */
static bool wants_device_clock(const clkit_job *job)
{
    const clkit_context *context = job->context;
    bool is_measured = job->mutes_kernels && !job->own->launches_too_often;
    return (job->workload->about.runs_user_kernels || is_measured) && !context->clock.running &&
           !context->device_set.several && !quirk_is_simulator(context->device);
}

clkit_status clkit_job_run(clkit_job *job, clkit_context *context, const clkit_run_options *options)
{
    REQUIRE_GIVEN(job);
    REQUIRE_GIVEN(context);
    clkit_status status = begin(job, context, options);
    if (status == CLKIT_OK) {
        bool starts_clock = wants_device_clock(job);
        status = starts_clock ? device_clock_start(context) : CLKIT_OK;
        status = status == CLKIT_OK ? take_steps(job) : status;
        if (status != CLKIT_OK) {
            queue_abandon(context);
        }
        if (starts_clock) {
            device_clock_stop(context);
        }
        if (context->observer.judge) {
            status = context->observer.judge(context->observer.user, status);
        }
        status = close_outputs(job, status);
        if (status == CLKIT_OK && job->shortfall.chars) {
            status = FAIL(CLKIT_FAILED, "%s", job->shortfall.chars);
        }
        finish_report(job);
    }
    if (status != CLKIT_OK) {
        text_printf(&job->own->failure, "%s", clkit_error_message());
    }
    return status;
}

clkit_status job_run_steps(clkit_job *job, const workload *steps, void *state,
                           clkit_context *context)
{
    job->workload = steps;
    job->own->state = state;
    job->own->configured = true;
    clkit_status status = clkit_job_run(job, context, NULL);
    job->own->state = NULL;
    return status;
}
