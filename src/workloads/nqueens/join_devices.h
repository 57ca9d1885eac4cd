/* The join on each device of a context, as counters for the schedule. */
#ifndef WORKLOADS_NQUEENS_JOIN_DEVICES_H
#define WORKLOADS_NQUEENS_JOIN_DEVICES_H

#include "core/device.h"
#include "schedule/schedule.h"
#include "workloads/nqueens/join.h"

typedef struct join_device {
    /* A job of its own, so that its thread shares nothing and its progress can be rerouted. */
    clkit_job *job;
    join *join;
    text name;
} join_device;

/* Starts zeroed. The first device is the context's own, and borrows its join. */
typedef struct join_devices {
    join_device all[MAX_SET_DEVICES];
    /* Those that are ready. */
    size_t count;
    unit_counter counters[MAX_SET_DEVICES];
    const char *names[MAX_SET_DEVICES];
} join_devices;

/* `planned` is the job's own join. Another device that cannot run is left out, with a notice. */
clkit_status join_devices_plan(join_devices *self, clkit_job *job, unsigned n, join *planned);
void join_devices_release(join_devices *self);

#endif
