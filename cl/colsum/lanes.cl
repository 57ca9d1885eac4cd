/* Column sums shaped for a GPU. cells.cl explains slabs and the fixed order of additions.

   A task is a lane: WIDTH neighbouring columns of one slab. A work-item walks down its lane with
   the sums in registers, eight wide loads at a time, while its neighbours walk down the lanes
   beside it, so that together they read long runs of memory. Work-items never wait for each other,
   and any G and L will do. */
#define ALIGNED /* The host picks a WIDTH that divides the row. */
#include "cells.cl"

#if FLOAT_BITS > 0

/* waiting[level] holds the sum of 2^level batches until its partner is ready, as a bit of the batch
   number does until a carry reaches it. Unrolling fixes the indices, so it stays in registers. */
total_vector sum_lane(global const CELL *cells, ulong count, ulong length, ulong index,
                      uint batches)
{
    total_vector waiting[LEVELS];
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

kernel void sum_slabs(global const CELL *cells, ulong count, ulong length, ulong rows,
                      uint slab_rows, ulong first_task, ulong end_task, global TOTAL *sums,
                      uint atomically)
{
    ulong lanes = length / WIDTH;
    for (ulong task = first_task + get_global_id(0); task < end_task; task += get_global_size(0)) {
        ulong slab = task / lanes;
        ulong column = (task - slab * lanes) * WIDTH;
        uint batches = (rows_in_slab(slab, slab_rows, rows) + BATCH_ROWS - 1) / BATCH_ROWS;
        total_vector totals =
            sum_lane(cells, count, length, slab * slab_rows * length + column, batches);
        deliver(totals, sums, length, slab, column, atomically);
    }
}
