/* The order in which a dense row is summed. Column j adds to lane j % LANES, so that many
 * work-items, or a CPU's vectors, can share a row. The lanes are then summed by the tree of
 * sums/tree.cl: lane i adds to branch i % BRANCHES, and the branches are added in turn. */

#include "update.cl"

#define BRANCHES (LANES / FAN_IN)

INLINE global const real *dense_row(global const real *values, launch job, size_t row)
{
    return values + ((ulong)row * job.pitch - job.base);
}

INLINE real sum_lanes(const real *lanes)
{
    real total = 0;
    for (int branch = 0; branch < BRANCHES; branch++) {
        real sum = 0;
        for (int lane = branch; lane < LANES; lane += BRANCHES) {
            sum += lanes[lane];
        }
        total += sum;
    }
    return total;
}

/* A tile that hangs over the end repeats the last row, so that its loops need no test. */
INLINE size_t tile_row(launch job, size_t top, int r)
{
    return top + r < job.end_row ? top + r : job.end_row - 1;
}
