/* Column sums shaped for a GPU. cells.cl explains slabs and the fixed order of additions.

   A task is a lane: WIDTH neighbouring columns of one slab. A work-item walks down its lane with
   the sums in registers, eight wide loads at a time, while its neighbours walk down the lanes
   beside it, so that together they read long runs of memory. Work-items never wait for each other,
   and any G and L will do. */
#include "sum_lane.cl"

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
