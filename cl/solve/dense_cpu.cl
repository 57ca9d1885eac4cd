/* A dense matrix on a CPU: a work-item takes a tile of ROWS rows, eight columns at a time.
 *
 * A core fetches several streams from memory faster than one, and the rows share each load of x.
 * The lanes stay in the first-level cache. */

#include "dense.cl"

typedef JOIN(REAL, 8) real8;

kernel void relax_dense_cpu(SYSTEM_PARAMETERS)
{
    global const real8 *x = (global const real8 *)(iterates + job.x);
    for (size_t top = job.first_row + get_global_id(0) * ROWS; top < job.end_row;
         top += get_global_size(0) * ROWS) {
        global const real8 *a[ROWS];
        union {
            real8 vectors[LANES / 8];
            real each[LANES];
        } lanes[ROWS];
        /* An initialiser this long takes llvmpipe minutes to compile. */
        for (int i = 0; i < ROWS * LANES / 8; i++) {
            lanes[i / (LANES / 8)].vectors[i % (LANES / 8)] = 0;
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            a[r] = (global const real8 *)dense_row(values, job, tile_row(job, top, r));
        }
        for (uint at = 0; at < job.pitch / 8; at++) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                lanes[r].vectors[at % (LANES / 8)] += a[r][at] * x[at];
            }
        }
        for (int r = 0; r < ROWS && top + r < job.end_row; r++) {
            UPDATE_ROW(top + r, sum_lanes(lanes[r].each));
        }
    }
}
