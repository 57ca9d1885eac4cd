/* The serial reference in the number type REAL. reference.c includes this once for each type. */
#include "workloads/sum_tree_typed.h"

static REAL TYPED(dense_product)(const matrix *a, size_t row, const REAL *x)
{
    const REAL *values = (const REAL *)a->values + row * a->pitch;
    REAL lanes[DENSE_LANES] = {0};
    for (size_t column = 0; column < a->rows; column++) {
        lanes[column % DENSE_LANES] += values[column] * x[column];
    }
    return TYPED(fold)(lanes, DENSE_LANES);
}

static REAL TYPED(sparse_product)(const matrix *a, size_t row, const REAL *x)
{
    const REAL *values = a->values;
    REAL sum = 0;
    for (size_t entry = a->starts[row]; entry < a->starts[row + 1]; entry++) {
        sum += values[entry] * x[a->columns[entry]];
    }
    return sum;
}

/* Makes the iterate after `x`, and returns the scaled norm of the residual of `x`. */
static double TYPED(relax)(const linear_system *system, const REAL *x, REAL *next, REAL *squares)
{
    const matrix *a = &system->a;
    const REAL *b = system->b->data;
    const REAL *weights = system->weights->data;
    REAL scale = (REAL)system->scale;
    for (size_t row = 0; row < a->rows; row++) {
        REAL product =
            a->starts ? TYPED(sparse_product)(a, row, x) : TYPED(dense_product)(a, row, x);
        REAL residual = b[row] - product;
        next[row] = x[row] + weights[row] * residual;
        squares[row] = (scale * residual) * (scale * residual);
    }
    return sqrt((double)TYPED(fold)(squares, a->rows));
}
