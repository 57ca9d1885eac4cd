/* One work-item's walk down WIDTH neighbouring columns, eight loads at a time, with the sums in
   registers. The kernels shaped for a GPU share it. */
#define ALIGNED /* The host picks a WIDTH that divides the row. */
#include "cells.cl"

#if FLOAT_BITS > 0

/* waiting[level] holds the sum of 2^level batches until its partner is ready, as a bit of the batch
   number does until a carry reaches it. Unrolling fixes the indices, so it stays in registers. */
total_vector sum_lane(global const CELL *cells, ulong count, ulong length, ulong index,
                      uint batches)
{
    total_vector waiting[LEVELS] = {0}; /* Left undefined, it crashes PoCL 7's compiler. */
    for (uint batch = 0; batch < batches; batch++, index += BATCH_ROWS * length) {
        total_vector sum = sum_batch(cells, count, length, index);
        uint carries = popcount(batch ^ (batch + 1)) - 1;
#pragma unroll
        for (uint level = 0; level < LEVELS; level++) {
            sum = level < carries ? waiting[level] + sum : sum;
            waiting[level] = level == carries ? sum : waiting[level];
        }
    }
    total_vector total = (total_vector)(NOTHING);
#pragma unroll
    for (uint level = 0; level < LEVELS; level++) {
        total = batches >> level & 1 ? waiting[level] + total : total;
    }
    return total;
}

#else

/* Integers come out the same in any order. */
total_vector sum_lane(global const CELL *cells, ulong count, ulong length, ulong index,
                      uint batches)
{
    total_vector total = 0;
    for (uint batch = 0; batch < batches; batch++, index += BATCH_ROWS * length) {
        total += sum_batch(cells, count, length, index);
    }
    return total;
}

#endif
