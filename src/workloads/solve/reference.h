/* The serial reference: weighted Jacobi from x = 0, summing in the kernels' order. */
#ifndef WORKLOADS_SOLVE_REFERENCE_H
#define WORKLOADS_SOLVE_REFERENCE_H

#include "workloads/solve/convergence.h"
#include "workloads/solve/system.h"

/* Iterates until `course` ends. `x` starts as zeros. */
clkit_status solve_reference(const linear_system *system, clkit_job *job, convergence *course,
                             clkit_array *x);

#endif
