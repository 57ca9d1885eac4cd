/* Column sums the plain way: a work-item adds up one column of one slab, a cell at a time, then
   takes the task G further on. cells.cl explains slabs and the fixed order of additions.

   Each load waits for the one before, which is what lanes.cl and tiles.cl improve on. */
#include "cells.cl"

#define MAX_DEPTH 9 /* Of the tree over 256 rows. */

/* Sums that wait for a partner are kept on a stack. Row numbers count in binary, and each carry
   marks two sums of equal size. */
TOTAL sum_column(global const CELL *cells, ulong count, ulong length, ulong index, uint rows)
{
    TOTAL waiting[MAX_DEPTH];
    uint depth = 0;
    for (uint row = 0; row < rows; row++) {
        TOTAL sum = load_at_edge(cells, count, index + row * length);
        for (uint carries = row; carries % 2 == 1; carries /= 2) {
            sum = waiting[--depth] + sum;
        }
        waiting[depth++] = sum;
    }
    TOTAL total = NOTHING;
    while (depth > 0) {
        total = waiting[--depth] + total;
    }
    return total;
}

kernel void sum_slabs(global const CELL *cells, ulong count, ulong length, ulong rows,
                      uint slab_rows, ulong first_task, ulong end_task, global TOTAL *sums,
                      uint atomically)
{
    for (ulong task = first_task + get_global_id(0); task < end_task; task += get_global_size(0)) {
        ulong slab = task / length;
        ulong column = task % length;
        TOTAL total = sum_column(cells, count, length, slab * slab_rows * length + column,
                                 rows_in_slab(slab, slab_rows, rows));
        deliver(total, sums, length, slab, column, atomically);
    }
}
