/* Follows one request through the worker's process, and ends the process if it must. */
#include "isolate/worker.h"

#include "isolate/protocol.h"
#include "isolate/sanitizer.h"
#include "isolate/temporaries.h"
#include <math.h>
#include <poll.h>
#include <stdio.h>

static const double TICK_SECONDS = 0.1;
static const double SUSPENDED_SECONDS = 1; /* A tick this long was Ctrl-Z, which stops both. */
static const double DYING_SECONDS = 2;     /* Between a worker's last word and its exit. */
/* Planning makes the data and warms the kernels up, which only a hang stretches this far. */
static const double PLANNING_SECONDS = 120;

typedef struct exchange {
    clkit_worker *worker;
    clkit_job *job;
    const clkit_run_options *callbacks;
    text temporaries;
    double deadline;
    double seconds_left; /* While the clock stands still for the compiler. */
    bool verifying;
    bool cancelled;
    bool answered;
} exchange;

static bool send_request(const exchange *self)
{
    const clkit_worker_options *options = &self->worker->options;
    request asked = {options->device,
                     options->kernel_dir,
                     self->job ? self->job->workload->about.name : NULL,
                     self->callbacks->write != NULL,
                     self->job && self->job->fingerprinting,
                     options->kernel_output < 0};
    wire message = {0};
    wire_request(&message, &asked);
    if (self->job) {
        wire_put_settings(&message, &self->job->settings);
    }
    bool sent = wire_send(&message, self->worker->process.channel);
    wire_release(&message);
    return sent;
}

static void cancel(exchange *self)
{
    if (!self->cancelled) {
        self->cancelled = true;
        self->deadline = seconds_now() + DYING_SECONDS;
        process_cancel(&self->worker->process);
    }
}

static void ask_whether_cancelled(exchange *self)
{
    const clkit_worker_options *options = &self->worker->options;
    if (options->cancelled && options->cancelled(options->user)) {
        cancel(self);
    }
}

/* The limit is on compute time, so that neither compiling nor a large file passes for a hang. */
static void set_deadline(exchange *self, const event *heard)
{
    double now = seconds_now();
    switch (heard->reached) {
    case MILESTONE_PLANNING:
        self->deadline = now + self->worker->kernel_limit + PLANNING_SECONDS;
        break;
    case MILESTONE_COMPUTING:
        self->deadline = now + self->worker->kernel_limit - heard->done;
        break;
    case MILESTONE_RESTING:
        self->deadline = INFINITY;
        break;
    case MILESTONE_COMPILING:
        self->seconds_left = self->deadline - now;
        self->deadline = INFINITY;
        break;
    case MILESTONE_COMPILED:
        self->deadline = now + self->seconds_left;
        break;
    case MILESTONE_VERIFYING:
        self->verifying = true;
        self->deadline = now + self->worker->reference_limit;
        break;
    default:
        break;
    }
}

static void pass_on_progress(exchange *self, const event *heard)
{
    const clkit_run_options *callbacks = self->callbacks;
    char *unit = self->worker->unit;
    snprintf(unit, sizeof self->worker->unit, "%s", heard->text ? heard->text : "");
    if (callbacks->progress &&
        !callbacks->progress(callbacks->user, heard->done, heard->total, unit)) {
        cancel(self);
    }
}

static void keep_device(clkit_worker *worker, wire *message)
{
    if (!worker->device.name) {
        worker->device_message = *message;
        *message = (wire){0};
        wire_device(&worker->device_message, &worker->device);
    }
}

static clkit_status take_outcome(exchange *self, const event *heard, wire *message)
{
    self->answered = true;
    if (heard->status != CLKIT_OK) {
        error_set("%s", heard->text);
    }
    if (self->job && message->position < message->bytes.length) {
        TRY(wire_take_outcome(message, self->job));
    }
    return heard->status;
}

static clkit_status hear(exchange *self, wire *message)
{
    const clkit_worker_options *options = &self->worker->options;
    const sink output = {self->callbacks->write, self->callbacks->user, "the output"};
    event heard = {0};
    wire_event(message, &heard);
    switch (heard.kind) {
    case EVENT_NOTICE:
        if (options->notice && heard.text) {
            options->notice(options->user, heard.text);
        }
        break;
    case EVENT_PROGRESS:
        pass_on_progress(self, &heard);
        break;
    case EVENT_OUTPUT:
        return sink_write(&output, heard.bytes, heard.size);
    case EVENT_MILESTONE:
        if (heard.reached == MILESTONE_TEMPORARY) {
            temporaries_add(&self->temporaries, heard.text);
        } else if (!self->cancelled) {
            set_deadline(self, &heard);
        }
        break;
    case EVENT_SIZES:
        return wire_take_outcome(message, self->job);
    case EVENT_DEVICE:
        keep_device(self->worker, message);
        break;
    case EVENT_OUTCOME:
        return take_outcome(self, &heard, message);
    }
    return CLKIT_OK;
}

static bool await_message(const exchange *self)
{
    double wait = fmax(fmin(self->deadline - seconds_now(), TICK_SECONDS), 0);
    struct pollfd channel = {self->worker->process.channel, POLLIN};
    return poll(&channel, 1, (int)ceil(1000 * wait)) > 0;
}

/* Unless the worker answered, the caller words a crash or a time-out. */
static clkit_status follow(exchange *self)
{
    clkit_status status = send_request(self) ? CLKIT_OK : CLKIT_CRASHED;
    wire message = {0};
    while (status == CLKIT_OK && !self->answered) {
        double start = seconds_now();
        bool has_message = await_message(self);
        double waited = seconds_now() - start;
        self->deadline += waited > SUSPENDED_SECONDS ? waited : 0;
        if (has_message) {
            bool received = wire_receive(&message, self->worker->process.channel);
            status = received ? hear(self, &message) : CLKIT_CRASHED;
        }
        ask_whether_cancelled(self);
        if (!has_message && seconds_now() >= self->deadline) {
            status = CLKIT_TIMED_OUT;
        }
    }
    wire_release(&message);
    return status;
}

static clkit_status word_time_out(const exchange *self)
{
    clkit_worker *worker = self->worker;
    worker->reference_overran = self->verifying;
    REQUIRE(!self->verifying, CLKIT_TIMED_OUT, "the serial reference takes more than %.3g s",
            worker->reference_limit);
    return FAIL(CLKIT_TIMED_OUT,
                "the kernel timed out after %.3g s and was stopped: look for a loop that never "
                "ends or a barrier that some work-items miss, or raise --timeout",
                worker->kernel_limit);
}

static clkit_status word_crash(const exchange *self, const char *ending)
{
    ending = *ending ? ending : "it stopped answering";
    REQUIRE(self->job && self->job->report.method, CLKIT_CRASHED,
            "the driver crashed (%s) before the run began: try another --device, a smaller -L or "
            "--sanitize",
            ending);
    const clkit_report *report = &self->job->report;
    return FAIL(CLKIT_CRASHED,
                "the driver crashed (%s) with G=%s, L=%s: the kernel may reach outside its "
                "buffers, which --sanitize finds, or need too much private memory for this L",
                ending, describe_sizes(report->dimensions, report->global).chars,
                describe_sizes(report->dimensions, report->local).chars);
}

/* Ends a worker that gave no answer, and clears up after it. */
static clkit_status bury(exchange *self, clkit_status status)
{
    process *lost = &self->worker->process;
    bool died = status == CLKIT_CRASHED || status == CLKIT_TIMED_OUT;
    text findings = {0};
    if (died && lost->log >= 0 && sanitizer_check(lost->log, &(size_t){0}) != CLKIT_OK) {
        text_printf(&findings, "\nuntil then, %s", clkit_error_message());
    }
    phrase ending = process_end(lost, status == CLKIT_CRASHED ? DYING_SECONDS : 0);
    temporaries_remove(&self->temporaries);
    if (self->cancelled) {
        status = FAIL(CLKIT_INTERRUPTED, "interrupted");
    } else if (died) {
        status = status == CLKIT_CRASHED ? word_crash(self, ending.chars) : word_time_out(self);
        error_set("%s%s", clkit_error_message(), findings.chars ? findings.chars : "");
    }
    text_release(&findings);
    return status;
}

clkit_status worker_exchange(clkit_worker *self, clkit_job *job, const clkit_run_options *options)
{
    if (self->process.id == 0) {
        TRY(process_start(&self->process, self->options.program, self->options.sanitize,
                          self->options.kernel_output));
    }
    exchange run = {self, job, options, .deadline = INFINITY};
    clkit_status status = follow(&run);
    if (!run.answered) {
        return bury(&run, status);
    }
    text_release(&run.temporaries);
    /* A GPU's driver refuses all work after a fault, and the simulator stops reporting after many
       findings, so the next run gets a new process. */
    if (run.cancelled || status == CLKIT_FAILED || (self->options.sanitize && status != CLKIT_OK)) {
        process_end(&self->process, DYING_SECONDS);
    }
    return status;
}
