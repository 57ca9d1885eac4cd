/* The serial reference for random values. */
#ifndef WORKLOADS_RANDOM_REFERENCE_H
#define WORKLOADS_RANDOM_REFERENCE_H

#include "workloads/random/sequence.h"

/* Fills `values` with the sequence from index `first` on. */
void random_reference_fill(const random_sequence *sequence, uint64_t first,
                           const clkit_array *values);
/* The first position where the two differ, or their count. Normals may differ in the last bits. */
size_t random_first_difference(const random_sequence *sequence, const clkit_array *expected,
                               const clkit_array *actual);

#endif
