/* A dense matrix, the plain way: a work-item takes a row, then every G-th row after it.
 *
 * On a GPU, neighbouring work-items read addresses a whole row apart, and a matrix has too few
 * rows to fill the device. dense_gpu.cl mends both. */

#include "dense.cl"

kernel void relax_dense_simple(SYSTEM_PARAMETERS)
{
    global const real *x = iterates + job.x;
    for (size_t row = job.first_row + get_global_id(0); row < job.end_row;
         row += get_global_size(0)) {
        global const real *a = dense_row(values, job, row);
        real lanes[LANES] = {0};
        for (uint column = 0; column < job.pitch; column++) {
            lanes[column % LANES] += a[column] * x[column];
        }
        UPDATE_ROW(row, sum_lanes(lanes));
    }
}
