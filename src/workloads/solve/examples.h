/* Diagonally dominant matrices of any size, for trying and timing the solver without a file. */
#ifndef WORKLOADS_SOLVE_EXAMPLES_H
#define WORKLOADS_SOLVE_EXAMPLES_H

#include "workloads/solve/matrix.h"

typedef enum example { EXAMPLE_DENSE, EXAMPLE_GRID, EXAMPLE_RAGGED } example;

/* In the order above; ends with NULL. */
extern const char *const EXAMPLE_NAMES[];

/* So that a sparse example's entries stay within the limit. */
enum { EXAMPLE_MOST_ROWS = 100000000 };

clkit_status example_make(example kind, size_t rows, matrix *made);

#endif
