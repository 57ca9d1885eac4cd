/* A system Ax = b, checked and ready for Jacobi's method. */
#ifndef WORKLOADS_SOLVE_SYSTEM_H
#define WORKLOADS_SOLVE_SYSTEM_H

#include "workloads/solve/input.h"

/* The partial sums of a dense row: see cl/solve/dense.cl. */
enum { DENSE_LANES = 256 };

/* Starts zeroed. Release it even after a failure. */
typedef struct linear_system {
    matrix a;
    clkit_array *b;
    clkit_array *weights; /* omega over the diagonal: not every device divides floats exactly. */
    double scale;         /* A power of two that brings b near 1. */
    size_t longest_row;
    size_t weak_rows; /* Those whose diagonal entry is smaller than the rest together. */
    size_t first_weak_row;
    bool has_strong_row; /* One whose diagonal entry is larger. */
} linear_system;

clkit_status linear_system_read(linear_system *self, solve_input *from, clkit_job *job,
                                clkit_type type, double omega);
void linear_system_release(linear_system *self);

#endif
