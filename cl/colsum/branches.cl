/* Adds up, on a GPU, the partial sums that lanes.cl leaves. cells.cl explains slabs and the fixed
   order of additions.

   There are too few of them to keep the device busy, so what counts is the number of launches and
   of waits for memory in a row. A group therefore shares one high slab: it cuts the slab into
   branches, sums each branch of a few columns side by side, and joins the branches in local memory.
   The lower the slab, the more columns it takes, so that there are always GROUP_SUMS to work on. */
#include "sum_lane.cl"

/* Halves the branches at each step, which leaves each column's sum in the first. */
void join_branches(local TOTAL *partial, uint columns)
{
    for (uint apart = columns; apart < GROUP_SUMS; apart *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < GROUP_SUMS; i += get_local_size(0)) {
            if ((i & (2 * apart - 1)) < columns) {
                partial[i] += partial[i + apart];
            }
        }
    }
}

kernel void sum_slabs(global const CELL *cells, ulong count, ulong length, ulong rows,
                      uint slab_rows, ulong first_task, ulong end_task, global TOTAL *sums,
                      uint atomically)
{
    local TOTAL partial[GROUP_SUMS];
    uint branches = min(slab_rows / BATCH_ROWS, (uint)MOST_BRANCHES);
    uint branch_rows = slab_rows / branches;
    uint columns = GROUP_SUMS / branches;
    ulong tasks_per_slab = (length + columns - 1) / columns;
    for (ulong task = first_task + get_group_id(0); task < end_task; task += get_num_groups(0)) {
        ulong slab = task / tasks_per_slab;
        ulong first_column = (task - slab * tasks_per_slab) * columns;
        for (uint i = get_local_id(0); i < GROUP_SUMS; i += get_local_size(0)) {
            ulong row = slab * slab_rows + i / columns * branch_rows;
            ulong column = first_column + i % columns;
            uint batches = row < rows && column < length ? branch_rows / BATCH_ROWS : 0;
            partial[i] = sum_lane(cells, count, length, row * length + column, batches);
        }
        join_branches(partial, columns);
        for (uint i = get_local_id(0); i < columns; i += get_local_size(0)) {
            deliver(partial[i], sums, length, slab, first_column + i, atomically);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
