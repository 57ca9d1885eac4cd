/* Splits a count into patterns that together need about an eighth of the work. */
#ifndef WORKLOADS_NQUEENS_SYMMETRY_H
#define WORKLOADS_NQUEENS_SYMMETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATTERN_MAX_N = 28, MAX_PATTERNS = 5 * PATTERN_MAX_N / 2 };

/* The solutions that keep to the allowed cells. Each stands for `weight` solutions. */
typedef struct pattern {
    unsigned n;
    unsigned weight;
    uint32_t allowed[PATTERN_MAX_N]; /* A row's columns. */
} pattern;

/* Fills `patterns`, and returns how many. Their weighted counts add up to all solutions. */
size_t symmetry_patterns(unsigned n, pattern patterns[MAX_PATTERNS]);

/* Keeps only the solutions with a queen on this cell. False if the cell was not allowed. */
bool pattern_place_queen(pattern *self, unsigned row, unsigned column);

#endif
