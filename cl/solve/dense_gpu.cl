/* A dense matrix on a GPU: a group takes a tile of ROWS rows, and sweeps along them together.
 *
 * Each entry is used once, so only the speed of reading matters. Neighbouring work-items load
 * neighbouring 16 bytes, and each asks for ROWS * AHEAD such loads before it uses any, which hides
 * the memory's latency. The rows share each load of x. A row has SLOTS places for work-items:
 * in a smaller group each takes several in turn, and in a larger one the rest idle. */

#include "dense.cl"

#define AHEAD 2
#define SLOTS (LANES / WIDTH)

typedef JOIN(REAL, WIDTH) wide;

INLINE void add_products(wide *sums, global const wide **a, global const wide *x, uint at,
                         int steps)
{
    wide entries[AHEAD][ROWS];
    wide factors[AHEAD];
#pragma unroll
    for (int step = 0; step < AHEAD; step++) {
        if (step < steps) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                entries[step][r] = (a[r] + at)[step * SLOTS];
            }
            factors[step] = (x + at)[step * SLOTS];
        }
    }
#pragma unroll
    for (int step = 0; step < AHEAD; step++) {
        if (step < steps) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                sums[r] += entries[step][r] * factors[step];
            }
        }
    }
}

INLINE void fill_slot(local wide *lanes, uint slot, global const real *values, global const wide *x,
                      launch job, size_t top)
{
    global const wide *a[ROWS];
    wide sums[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        a[r] = (global const wide *)dense_row(values, job, tile_row(job, top, r));
        sums[r] = 0;
    }
    uint end = job.pitch / WIDTH;
    uint at = slot;
#pragma unroll 1
    for (; at + (AHEAD - 1) * SLOTS < end; at += AHEAD * SLOTS) {
        add_products(sums, a, x, at, AHEAD);
    }
#pragma unroll 1
    for (; at < end; at += SLOTS) {
        add_products(sums, a, x, at, 1);
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        lanes[r * SLOTS + slot] = sums[r];
    }
}

INLINE real sum_every(local const real *terms, int stride, int count)
{
    real sum = 0;
    for (int i = 0; i < count; i++) {
        sum += terms[i * stride];
    }
    return sum;
}

kernel void relax_dense_gpu(SYSTEM_PARAMETERS)
{
    local wide lanes[ROWS * SLOTS];
    local real branches[ROWS * BRANCHES];
    global const wide *x = (global const wide *)(iterates + job.x);
    uint me = get_local_id(0);
    uint size = get_local_size(0);
    for (size_t top = job.first_row + get_group_id(0) * ROWS; top < job.end_row;
         top += get_num_groups(0) * ROWS) {
        for (uint slot = me; slot < SLOTS; slot += size) {
            fill_slot(lanes, slot, values, x, job, top);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = me; i < ROWS * BRANCHES; i += size) {
            local const real *row = (local const real *)lanes + i / BRANCHES * LANES;
            branches[i] = sum_every(row + i % BRANCHES, BRANCHES, FAN_IN);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint r = me; r < ROWS && top + r < job.end_row; r += size) {
            UPDATE_ROW(top + r, sum_every(branches + r * BRANCHES, 1, BRANCHES));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
