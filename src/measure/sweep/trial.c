#include "measure/sweep/trial.h"

#include "job/job_own.h"
#include "measure/sweep/answers.h"
#include "measure/sweep/resume.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where the user set no --timeout. */
static const double FIRST_LIMIT_SECONDS = 30;
static const double LEAST_LIMIT_SECONDS = 10;
static const double LIMIT_OVER_SLOWEST = 10;

static const double REFERENCE_SHARE = 1.0 / 3; /* Of the time allowed. */
/* Workloads warm their kernels up themselves, so a first run this long can serve as a time. */
static const double LONG_RUN_SECONDS = 1;
static const double LONG_HEAT_SECONDS = 0.02; /* Of a contest, whose leaders run again. */
static const double CHEAP_CHECK_SECONDS = 1e-3;

clkit_status trial_add_at(series *to, point where, trial **added)
{
    const axes *lists = &to->problem->sweep->axes;
    trial *made = *added = calloc(1, sizeof *made);
    REQUIRE_MEMORY(made);
    *(to->last ? &to->last->next : &to->trials) = made;
    to->last = made;
    made->series = to;
    made->status = TRIAL_LEFT_OUT;
    made->where = where;
    REQUIRE_MEMORY(made->variables = json_copy(to->variables));
    if (axes_are_tuned(lists)) {
        REQUIRE_MEMORY(made->tuned = axes_tuned_values(lists, where));
        REQUIRE_MEMORY(json_object_update(made->variables, made->tuned) == 0);
        axes_label(lists, where, LEVEL_TUNED, &made->label);
        TRY(text_status(&made->label));
    }
    return axes_compose(lists, where, &made->settings);
}

clkit_status trial_add(series *to, size_t size_index, trial **added)
{
    point where = to->trials ? to->trials->where : to->where;
    where.at[LEVEL_SIZE] = size_index;
    return trial_add_at(to, where, added);
}

static extent flattened_like(extent self, extent other)
{
    return self.dimensions == other.dimensions ? self : extent_flat(extent_total(self));
}

/* Works out the third of G, L and the groups from the two that were given. */
static void infer_sizes(trial *self, extent global, extent local, extent groups)
{
    self->global = global;
    self->local = local;
    if (!global.dimensions && local.dimensions && groups.dimensions) {
        self->global = extent_times(flattened_like(groups, local), flattened_like(local, groups));
    } else if (!local.dimensions && global.dimensions && groups.dimensions &&
               extent_divides(groups, global)) {
        self->local = extent_blocks(flattened_like(global, groups), flattened_like(groups, global));
    }
}

void trial_place(trial *self)
{
    extent global = extent_parse(settings_main_option(&self->settings, "global"));
    extent local = extent_parse(settings_main_option(&self->settings, "local"));
    extent groups = extent_parse(settings_main_option(&self->settings, "groups"));
    if (!self->method.chars) {
        infer_sizes(self, global, local, groups);
    }
    self->column = local.dimensions ? local : self->local;
    if (self->series->rows == ROWS_ARE_GLOBAL) {
        self->row = global.dimensions ? global : self->global;
    } else if (self->series->rows == ROWS_ARE_GROUPS) {
        uint64_t launched = trial_figures(self).groups;
        self->row = groups.dimensions || !launched ? groups : extent_flat(launched);
    }
}

static bool go_on(void *listener, double done, double total, const char *unit)
{
    (void)done, (void)total, (void)unit;
    return !sweep_cancelled(listener);
}

static bool reference_is_required(const clkit_sweep *sweep)
{
    return sweep->asked_baseline.kind == BASELINE_REFERENCE ||
           settings_flag(&sweep->axes.settings, "verify");
}

static double usual_limit(const problem *of)
{
    bool knows_nothing = of->slowest_seconds == 0 && !of->has_timed_out;
    return fmax(knows_nothing ? FIRST_LIMIT_SECONDS : LEAST_LIMIT_SECONDS,
                LIMIT_OVER_SLOWEST * of->slowest_seconds);
}

/* Returns the job's own status. */
static clkit_status launch(const trial *self, bool checked, double limit)
{
    const problem *of = self->series->problem;
    const clkit_sweep *sweep = of->sweep;
    station *on = self->series->station;
    settings wanted = {0};
    clkit_status status = settings_copy(&self->settings, &wanted);
    if (status == CLKIT_OK && checked && of->check == CHECK_REFERENCE) {
        status = settings_set_main(&wanted, sweep->axes.workload, "verify", "");
    }
    job_take_settings(on->job, &wanted);
    TRY(status);
    on->job->own->fingerprinting = checked && of->check == CHECK_CONSISTENT;

    double users_limit = on->worker->kernel_limit;
    on->worker->kernel_limit = sweep->has_timeout ? users_limit : usual_limit(of);
    on->worker->kernel_limit = fmin(on->worker->kernel_limit, limit > 0 ? limit : INFINITY);
    bool reference_may_yield = of->reference_seconds == 0 && !reference_is_required(sweep);
    on->worker->reference_limit =
        reference_may_yield ? REFERENCE_SHARE * fmax(of->allowed_seconds, LEAST_LIMIT_SECONDS)
                            : INFINITY;
    clkit_run_options options = CLKIT_RUN_OPTIONS;
    options.progress = go_on;
    options.user = of->listener;
    status = clkit_worker_run(on->worker, on->job, &options);
    on->worker->kernel_limit = users_limit;
    return status;
}

/* A new worker would take the next answer for its standard, and that may be rounded otherwise. */
static void remind_of_first_answer(station *on)
{
    on->knows_first_answer &= !on->worker->options.program || on->worker->process.id;
    if (on->first_answer && !on->knows_first_answer && on->job->workload->fingerprint &&
        !on->job->leaves_state) {
        on->knows_first_answer = launch(on->first_answer, true, 0) == CLKIT_OK;
    }
}

/* A workload may refuse at once to verify a problem that its reference would never finish. */
static clkit_status launch_without_slow_reference(const trial *self, double limit)
{
    problem *of = self->series->problem;
    clkit_status status = launch(self, true, limit);
    bool overran = self->series->station->worker->reference_overran;
    bool refused = status == CLKIT_BAD_INPUT && !of->sweep->axes.workload->about.runs_user_kernels;
    if (of->check != CHECK_REFERENCE || of->reference_seconds > 0 ||
        reference_is_required(of->sweep) || !(overran || refused)) {
        return status;
    }
    of->check = check_without_reference(&of->sweep->axes);
    status = launch(self, true, limit);
    if (overran || status == CLKIT_OK) {
        problem_give_up_reference(of);
    } else {
        of->check = CHECK_REFERENCE;
    }
    return status;
}

static void account(trial *self, const clkit_job *job, bool checked)
{
    const clkit_report *report = &job->report;
    problem *of = self->series->problem;
    double checking = report->total_seconds - report->build_seconds - report->compute_seconds -
                      report->transfer_seconds;
    of->costs->launches++;
    of->costs->build_seconds += report->build_seconds;
    of->costs->compute_seconds += report->compute_seconds;
    of->costs->transfer_seconds += report->transfer_seconds - job->spared_seconds;
    of->costs->checking_seconds += checking;
    self->build_seconds += self->compute.count == 0 ? report->build_seconds : 0;
    if (checked && report->compute_seconds > 0) {
        of->check_seconds = fmin(of->check_seconds, checking);
    }
    if (report->reference_seconds > 0 && checked) {
        bool faster =
            of->reference_seconds == 0 || report->reference_seconds < of->reference_seconds;
        of->reference_seconds = faster ? report->reference_seconds : of->reference_seconds;
    }
    if (report->reference_note && !of->reference_note.chars) {
        text_printf(&of->reference_note, "%s", report->reference_note);
    }
}

static void record_sizes(trial *self, const clkit_job *job)
{
    const clkit_report *report = &job->report;
    if (!report->method || self->method.chars) {
        return;
    }
    text_printf(&self->method, "%s", report->method);
    if (report->kernel) {
        text_printf(&self->kernel, "%s", report->kernel);
    }
    self->division = job->division;
    self->global = self->local = (extent){report->dimensions, {1, 1, 1}};
    for (size_t d = 0; d < report->dimensions; d++) {
        self->global.along[d] = report->global[d];
        self->local.along[d] = report->local[d];
    }
    trial_place(self);
}

static void record_answer(trial *self, const clkit_job *job)
{
    json_t *answer =
        json_of_results(job->workload->fingerprint ? &job->own->fingerprints : &job->results);
    station *on = self->series->station;
    if (!on->first_answer) {
        on->first_answer = self;
        on->knows_first_answer = true;
    }
    if (!self->answer) {
        self->answer = answer;
        return;
    }
    self->unsteady |= !answers_agree(self->series->problem->sweep, self->answer, answer);
    json_decref(answer);
}

static trial_status status_of(clkit_status failure)
{
    switch (failure) {
    case CLKIT_WRONG_RESULT:
        return TRIAL_WRONG;
    case CLKIT_TIMED_OUT:
        return TRIAL_TIMEOUT;
    case CLKIT_BAD_INPUT:
    case CLKIT_BAD_SIZES:
    case CLKIT_COMPILE_ERROR:
    case CLKIT_UNSUPPORTED:
        return TRIAL_ILLEGAL;
    default:
        return TRIAL_CRASHED;
    }
}

static clkit_status record(trial *self, clkit_status status, bool checked, bool timed)
{
    problem *of = self->series->problem;
    station *on = self->series->station;
    const clkit_job *job = on->job;
    bool finished = status == CLKIT_OK || status == CLKIT_WRONG_RESULT;
    /* Ctrl-C reaches the driver too, so what failed with it is no finding. */
    REQUIRE(!sweep_cancelled(of->listener) || finished, CLKIT_INTERRUPTED, "interrupted");
    /* It would fail again for every configuration, and is the fault of none. */
    REQUIRE(!on->worker->own_reference_died, status, "%s",
            job->own->failure.chars ? job->own->failure.chars : "");
    bool turns_wrong = status == CLKIT_WRONG_RESULT && self->status != TRIAL_WRONG;
    if (turns_wrong || !finished) {
        trial_fail(self, status_of(status), "%s",
                   job->own->failure.chars ? job->own->failure.chars : "");
        self->failure = status;
    }
    of->has_timed_out |= status == CLKIT_TIMED_OUT;
    on->loaded = finished ? self->series : NULL;
    account(self, job, checked);
    record_sizes(self, job);
    if (!finished) {
        return CLKIT_OK;
    }
    self->flops = job->report.flops;
    self->bytes = job->report.bytes;
    if (turns_wrong || !self->result) {
        json_decref(self->result);
        REQUIRE_MEMORY(self->result = json_of_results(&job->results));
    }
    if (job->own->fingerprinting && status == CLKIT_OK) {
        record_answer(self, job);
    }
    of->fastest_seconds = fmin(of->fastest_seconds, job->report.compute_seconds);
    of->slowest_seconds = fmax(of->slowest_seconds, job->report.compute_seconds);
    if (timed) {
        samples_add(&self->compute, job->report.compute_seconds);
        samples_add(&self->transfer, job->report.transfer_seconds);
        if (job->report.device_seconds > 0) {
            samples_add(&self->on_device, job->report.device_seconds);
        }
        of->ranks_by_wall |=
            trial_is_right(self) && 2 * self->on_device.count < self->compute.count;
    }
    return CLKIT_OK;
}

static bool has_stopped(const trial *self)
{
    return self->status != TRIAL_OK && self->status != TRIAL_WRONG;
}

/* A race may show only now and then, so repeats are checked too unless that would crowd them out.
 */
static clkit_status repeat(trial *self, bool timed, double limit)
{
    const problem *of = self->series->problem;
    REQUIRE(!sweep_cancelled(of->listener), CLKIT_INTERRUPTED, "interrupted");
    bool checked = of->check_seconds <= fmax(CHEAP_CHECK_SECONDS, of->fastest_seconds);
    remind_of_first_answer(self->series->station);
    return record(self, launch(self, checked, limit), checked, timed);
}

clkit_status trial_repeat(trial *self, bool timed)
{
    return has_stopped(self) ? CLKIT_OK : repeat(self, timed, 0);
}

clkit_status trial_start(trial *self, double limit)
{
    REQUIRE(!sweep_cancelled(self->series->problem->listener), CLKIT_INTERRUPTED, "interrupted");
    bool restored = false;
    TRY(resume_restore(self, &restored));
    if (restored) {
        trial_place(self);
        return CLKIT_OK;
    }
    remind_of_first_answer(self->series->station);
    self->status = TRIAL_OK;
    clkit_status status = launch_without_slow_reference(self, limit);
    bool is_long =
        self->series->station->job->report.compute_seconds >=
        (sweep_is_contest(self->series->problem->sweep) ? LONG_HEAT_SECONDS : LONG_RUN_SECONDS);
    status = record(self, status, true, is_long);
    if (status == CLKIT_OK && !has_stopped(self) && !is_long) {
        status = repeat(self, true, 2 * limit);
    }
    if (status != CLKIT_OK && self->status == TRIAL_OK) {
        self->status = TRIAL_LEFT_OUT;
    }
    return status;
}
