/* Keeps each command's event until it has finished, and then takes its times. It never waits for
   one: the command may depend on something that the program has yet to do. */
#include "trace/recorder/recorder.h"

#include <stdlib.h>

/* On NVIDIA's driver, looking at the events after every 32 launches adds 4 µs to each. */
enum { FEWEST_TO_COLLECT = 256, MISSES_AFTER_A_WAIT = 4 };

typedef struct pending {
    struct pending *next;
    command of; /* Its `own` is a reference of ours. */
    uint8_t lane;
} pending;

static pending *oldest, **end = &oldest;
static _Atomic size_t pending_count;
static size_t collect_at = FEWEST_TO_COLLECT;

void commands_forget(void)
{
    oldest = NULL;
    end = &oldest;
    pending_count = 0;
}

static cl_ulong event_time(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    next.clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return time;
}

/* Under the lock. */
static void add_estimate(record *into, const command *of, uint64_t nanoseconds)
{
    into->totals[of->what].nanoseconds += nanoseconds;
    if (of->what == RUNNING_KERNEL) {
        into->kernels[of->detail].nanoseconds += nanoseconds;
    }
}

static void take_times(const pending *self)
{
    const command *of = &self->of;
    cl_ulong queued = event_time(of->own, CL_PROFILING_COMMAND_QUEUED);
    cl_ulong start = event_time(of->own, CL_PROFILING_COMMAND_START);
    cl_ulong finish = event_time(of->own, CL_PROFILING_COMMAND_END);
    record *into = record_lock();
    bool is_timed = start > 0 && finish >= start;
    if (is_timed) {
        /* A command is queued after its call began, so the largest difference is the truest. */
        recorded_queue *queue = &into->queues[self->lane];
        int64_t offset = (int64_t)(of->start - (queued ? queued : start));
        if (!queue->clock_is_known || offset > queue->clock_offset) {
            queue->clock_offset = offset;
            queue->clock_is_known = true;
        }
        record_span((recorded_span){start, finish, of->detail, of->what, false, self->lane});
        add_estimate(into, of, sampling_learn(of, finish - start));
    }
    if (of->what == RUNNING_KERNEL) {
        into->kernels[of->detail].finished++;
        into->kernels[of->detail].nanoseconds += is_timed ? finish - start : 0;
    }
    record_unlock();
}

static bool settle(const pending *self)
{
    cl_int status = CL_COMPLETE;
    next.clGetEventInfo(self->of.own, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                        NULL);
    if (status > CL_COMPLETE) {
        return false;
    }
    if (status == CL_COMPLETE) {
        take_times(self);
    } else {
        failure_note_late(&self->of, status);
    }
    next.clReleaseEvent(self->of.own);
    return true;
}

/* It works on a list of its own, so that other threads can go on adding. */
static void collect(size_t most_misses)
{
    record_lock();
    pending *taken = oldest;
    pending **taken_end = end;
    oldest = NULL;
    end = &oldest;
    record_unlock();

    size_t settled = 0;
    pending **place = &taken;
    for (size_t misses = 0; *place && misses < most_misses;) {
        pending *each = *place;
        if (settle(each)) {
            *place = each->next;
            free(each);
            settled++;
        } else {
            place = &each->next;
            misses++;
        }
    }
    taken_end = *place ? taken_end : place;

    record_lock();
    if (taken) {
        *taken_end = oldest;
        end = oldest ? end : taken_end;
        oldest = taken;
    }
    pending_count -= settled;
    /* Doubling keeps the cost for each command constant, however far the device lags. */
    if (most_misses == SIZE_MAX || 2 * pending_count < collect_at) {
        collect_at = max_u64(FEWEST_TO_COLLECT, 2 * pending_count);
    }
    record_unlock();
}

void commands_collect(void)
{
    collect(SIZE_MAX);
}

/* A forked child that has not called OpenCL has none, and must not start a record. */
void commands_collect_last(void)
{
    if (pending_count > 0) {
        commands_collect();
    }
}

static void end_wait(uint64_t start, cl_int code)
{
    if (code == CL_SUCCESS) {
        record_lock()->unwaited_kernel = 0;
        record_unlock();
    }
    record_host_work(WAITING, start, 0);
    collect(MISSES_AFTER_A_WAIT);
}

void command_begin(command *self, const char *call, activity what, cl_command_queue queue,
                   cl_event *event, uint64_t likeness)
{
    *self = (command){call, what, queue, event};
    if (!event && what != UNTIMED && !sampling_skips(self, likeness)) {
        self->event = &self->own;
    }
    self->start = nanoseconds_now();
}

/* Under the lock. */
static void count_untimed(record *into, const command *self)
{
    into->estimated++;
    if (self->what == RUNNING_KERNEL) {
        into->kernels[self->detail].finished++;
        into->unwaited_kernel = self->detail + 1;
    }
}

void command_end(command *self, uint64_t detail, bool blocking)
{
    bool is_shared = self->event && self->event != &self->own;
    if (is_shared) {
        object_note(*self->event, EVENT_OBJECT);
    }
    if (self->what == UNTIMED) {
        return;
    }
    if (is_shared) {
        next.clRetainEvent(self->own = *self->event);
    }
    self->detail = detail;
    pending *added = self->event ? malloc(sizeof *added) : NULL;
    if (self->event && !added) {
        next.clReleaseEvent(self->own);
        return;
    }
    record *into = record_lock();
    add_estimate(into, self, sampling_guess(self));
    bool is_due = false;
    if (added) {
        const object *queue = object_find(self->queue, QUEUE_OBJECT);
        *added = (pending){NULL, *self, queue ? queue->queue.lane : 0};
        *end = added;
        end = &added->next;
        is_due = ++pending_count >= collect_at;
    } else {
        count_untimed(into, self);
    }
    /* An unmapping moves what its mapping has counted. */
    into->totals[self->what].count += self->what != MAPPING || detail > 0;
    into->totals[self->what].bytes += self->what == RUNNING_KERNEL ? 0 : detail;
    record_unlock();
    if (blocking) {
        end_wait(self->start, CL_SUCCESS);
    }
    if (is_due) {
        commands_collect();
    }
}

cl_int watch_finish(cl_command_queue queue)
{
    uint64_t start = nanoseconds_now();
    cl_int code = next.clFinish(queue);
    end_wait(start, code);
    return code;
}

cl_int watch_wait(cl_uint count, const cl_event *events)
{
    uint64_t start = nanoseconds_now();
    cl_int code = next.clWaitForEvents(count, events);
    end_wait(start, code);
    return code;
}

cl_int watch_event_info(cl_event event, cl_uint property, size_t size, void *value, size_t *needed)
{
    cl_int code = next.clGetEventInfo(event, property, size, value, needed);
    if (property == CL_EVENT_REFERENCE_COUNT && code == CL_SUCCESS && value) {
        record_lock();
        for (const pending *each = oldest; each; each = each->next) {
            *(cl_uint *)value -= each->of.own == event;
        }
        record_unlock();
    }
    return code;
}

cl_int watch_marker(cl_command_queue queue, cl_event *event)
{
    cl_int code = next.clEnqueueMarker(queue, event);
    object_note(code == CL_SUCCESS && event ? *event : NULL, EVENT_OBJECT);
    return code;
}
