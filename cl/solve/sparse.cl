/* A sparse matrix in compressed rows: row i has the entries from starts[i] up to starts[i + 1],
 * each with its column. A row is summed from left to right.
 *
 * The simple kernel gives a work-item a row, then every G-th row after it. The CPU's gives it a
 * tile of consecutive rows, so that a core reads each array as one stream whatever G is. */

#include "update.cl"

INLINE real row_product(global const real *values, global const uint *columns,
                        global const uint *starts, global const real *x, uint base, size_t row)
{
    real sum = 0;
    /* Intel's CPU runtime would vectorise this sum, and so change its order. */
#pragma clang loop vectorize(disable)
    for (size_t entry = starts[row] - base; entry < starts[row + 1] - base; entry++) {
        sum += values[entry] * x[columns[entry]];
    }
    return sum;
}

kernel void relax_sparse_simple(SYSTEM_PARAMETERS)
{
    for (size_t row = job.first_row + get_global_id(0); row < job.end_row;
         row += get_global_size(0)) {
        UPDATE_ROW(row, row_product(values, columns, starts, iterates + job.x, job.base, row));
    }
}

kernel void relax_sparse_cpu(SYSTEM_PARAMETERS)
{
    for (size_t top = job.first_row + get_global_id(0) * job.tile_rows; top < job.end_row;
         top += get_global_size(0) * job.tile_rows) {
        size_t end = min((uint)top + job.tile_rows, job.end_row);
        for (size_t row = top; row < end; row++) {
            UPDATE_ROW(row, row_product(values, columns, starts, iterates + job.x, job.base, row));
        }
    }
}
