/* Divides a run's wall time among its phases. */
#ifndef BASE_STOPWATCH_H
#define BASE_STOPWATCH_H

typedef enum phase {
    PHASE_COMPUTE,   /* All work that depends on the problem, scratch memory and host work too. */
    PHASE_BUILD,     /* Driver start-up and compilation. */
    PHASE_TRANSFER,  /* Placing, making and moving the user's data. */
    PHASE_FILES,     /* Reading, parsing, formatting, writing, and comparing with the reference. */
    PHASE_REFERENCE, /* The serial reference. */
    PHASE_COUNT
} phase;

typedef struct stopwatch {
    phase current;
    double since;
    double seconds[PHASE_COUNT];
    double device_seconds; /* Of PHASE_COMPUTE; NAN if it is in doubt. See device_clock.h. */
    double spared_seconds; /* Of PHASE_TRANSFER: charged, but not spent. See witness_recall. */
    unsigned long timed_commands;
} stopwatch;

/* Seconds on a clock that never goes back. */
double seconds_now(void);
void stopwatch_restart(stopwatch *watch, phase first);
/* Charges the time from now on to `next`, and returns the phase that it ends. */
phase stopwatch_enter(stopwatch *watch, phase next);

#endif
