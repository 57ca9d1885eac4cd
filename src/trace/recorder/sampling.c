/* A GPU's driver may take 7 µs for an event, which is more than a launch costs. So a command that
   has been short many times in a row gets one only now and then. A CPU's events are cheap. */
#include "trace/recorder/recorder.h"

#include <stdlib.h>

enum { KINDS = 1024, SHORT_NANOSECONDS = 1000000, SHORT_IN_A_ROW = 500 };

/* Kinds that share a place keep ending each other's streak, and are then always timed. */
static struct history {
    uint64_t kind, streak, latest_nanoseconds;
    tally untimed; /* Since the last timed one was queued. */
} histories[KINDS];

static bool times_all;

__attribute__((constructor)) static void read_wish(void)
{
    times_all = getenv(TIME_ALL_VARIABLE) != NULL;
}

/* By chance, since a fixed step could fall in with the program's own rhythm. */
static bool is_drawn(void)
{
    static uint64_t state;
    state = hash_bytes(state, &state, sizeof state);
    return state % ONE_TIMED_IN == 0;
}

bool sampling_skips(command *self, uint64_t likeness)
{
    if (times_all || likeness == 0) {
        return false;
    }
    const record *in = record_lock();
    const object *queue = object_find(self->queue, QUEUE_OBJECT);
    bool skips = false;
    if (queue && recorded_as_gpu(&in->devices[queue->queue.device])) {
        const uint64_t traits[] = {likeness, (uintptr_t)self->call, queue->queue.device};
        self->kind = hash_bytes(0, traits, sizeof traits);
        const struct history *known = &histories[self->kind % KINDS];
        skips = known->kind == self->kind && known->streak >= SHORT_IN_A_ROW && !is_drawn();
    }
    record_unlock();
    return skips;
}

uint64_t sampling_guess(command *queued)
{
    struct history *known = &histories[queued->kind % KINDS];
    if (known->kind != queued->kind) {
        return 0;
    }
    if (queued->event) {
        queued->stands_for = known->untimed;
        known->untimed = (tally){0};
        return 0;
    }
    known->untimed.count++;
    known->untimed.nanoseconds += known->latest_nanoseconds;
    return known->latest_nanoseconds;
}

uint64_t sampling_learn(const command *of, uint64_t nanoseconds)
{
    if (of->kind == 0) {
        return 0;
    }
    struct history *known = &histories[of->kind % KINDS];
    if (known->kind != of->kind) {
        *known = (struct history){of->kind};
    }
    known->streak = nanoseconds < SHORT_NANOSECONDS ? known->streak + 1 : 0;
    known->latest_nanoseconds = nanoseconds;
    return of->stands_for.count * nanoseconds - of->stands_for.nanoseconds;
}
