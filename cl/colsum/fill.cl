/* Makes the matrix of `colsum --shape`. A work-item fills RUN_CELLS neighbouring cells, so that it
   divides only once to find its row. A cell depends on nothing but its place, so a large matrix can
   be made a piece at a time. The host defines CELL, FLOAT_BITS and RUN_CELLS. */
#if FLOAT_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* SplitMix64's output number `index`: test data needs no more than this. */
ulong scramble(ulong index)
{
    ulong bits = (index + 1) * 0x9E3779B97F4A7C15ul;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ul;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBul;
    return bits ^ bits >> 31;
}

/* Floats lie in [0, 1). Integers take any value, but leave `spare_bits` at the top for their sum.
 */
CELL random_cell(ulong bits, uint spare_bits)
{
#if FLOAT_BITS == 32
    return (float)(uint)(bits >> 40) * 0x1p-24f;
#elif FLOAT_BITS == 64
    return (double)(bits >> 11) * 0x1p-53;
#else
    return (CELL)bits >> spare_bits;
#endif
}

kernel void fill(global CELL *cells, ulong count, ulong columns, ulong first_row, uint at_random,
                 uint spare_bits)
{
    ulong first = (ulong)get_global_id(0) * RUN_CELLS;
    ulong end = min(first + RUN_CELLS, count);
    ulong row = first_row + first / columns;
    ulong column = first % columns;
    for (ulong index = first; index < end; index++) {
        cells[index] =
            at_random ? random_cell(scramble(first_row * columns + index), spare_bits) : (CELL)row;
        if (++column == columns) {
            column = 0;
            row++;
        }
    }
}
