/* The serial reference, which takes the matrix a piece at a time as the device does. */
#ifndef WORKLOADS_COLSUM_REFERENCE_H
#define WORKLOADS_COLSUM_REFERENCE_H

#include "workloads/colsum/piece.h"
#include "workloads/colsum/totals.h"

enum { MAX_TREE_LEVELS = 64 };

/* Starts zeroed. */
typedef struct reference {
    matrix_shape shape;
    uint64_t rows;
    totals sums;
    double *waiting[MAX_TREE_LEVELS]; /* Level n: a long row of sums, each of 2^n floats. */
    double *magnitudes;               /* Each column's sum of absolute values. */
} reference;

clkit_status reference_start(reference *self, const matrix_shape *shape);
clkit_status reference_add(reference *self, const void *cells, uint64_t rows);
void reference_finish(reference *self);
/* Floats that were added in `any_order` may differ by what rounding can explain. */
clkit_status reference_compare(const reference *self, const totals *found, bool any_order);
void reference_release(reference *self);

#endif
