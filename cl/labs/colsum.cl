/* The sum of each column of a row-major matrix, in the two ways that first come to mind.

   A work-item for each column needs no atomics, but a narrow matrix then leaves most of a GPU idle.
   A work-item for each cell keeps it all busy, queueing for the same few sums. */

/* Sets every cell to its row's index. G is COLUMNSxROWS. */
kernel void fill_row_index(global int *cells, uint rows, uint columns)
{
    size_t column = get_global_id(0);
    size_t row = get_global_id(1);
    if (row < rows && column < columns) {
        cells[row * columns + column] = row;
    }
}

/* G is COLUMNS. Neighbouring work-items read neighbouring cells. */
kernel void sum_by_column(global const int *cells, uint rows, uint columns, global int *sums)
{
    size_t column = get_global_id(0);
    if (column < columns) {
        int sum = 0;
        for (size_t row = 0; row < rows; row++) {
            sum += cells[row * columns + column];
        }
        sums[column] = sum;
    }
}

/* G is COLUMNSxROWS, and `sums` starts as zeros. */
kernel void sum_by_cell(global const int *cells, uint rows, uint columns, global int *sums)
{
    size_t column = get_global_id(0);
    size_t row = get_global_id(1);
    if (row < rows && column < columns) {
        atomic_add(&sums[column], cells[row * columns + column]);
    }
}
