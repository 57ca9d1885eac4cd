/* When to stop. The device's run and the reference both follow this. Pure. */
#ifndef WORKLOADS_SOLVE_CONVERGENCE_H
#define WORKLOADS_SOLVE_CONVERGENCE_H

#include <clkit/array.h>
#include <stdint.h>

typedef enum ending { STILL_GOING, CONVERGED, DIVERGED, CAPPED } ending;

typedef struct convergence {
    double tolerance;
    double runaway; /* A residual above this has diverged. */
    uint64_t cap;
    double b_norm;
    uint64_t judged;     /* How many iterates, x = 0 among them. */
    uint64_t iterations; /* The number of the latest. */
    double residual;     /* The latest, relative to b. */
    double earlier[2];   /* The one before it, and the one before that. */
    ending ending;
} convergence;

convergence convergence_start(double tolerance, uint64_t cap, clkit_type type);
/* Takes the norm of each iterate's residual in turn. The first, of x = 0, is that of b. */
void convergence_judge(convergence *self, double norm);
/* The count of iterates at which it should end, at the latest rate or by the cap. */
double convergence_expected_end(const convergence *self);

#endif
