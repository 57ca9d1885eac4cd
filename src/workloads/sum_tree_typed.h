/* The summation tree of cl/sums/tree.cl on the host. Included once for each number type REAL. */

/* The total of `sums`, which it overwrites. */
static REAL TYPED(fold)(REAL *sums, size_t length)
{
    while (length > 1) {
        size_t shorter = (size_t)divide_up(length, SUM_FAN_IN);
        for (size_t i = shorter; i < length; i++) {
            sums[i % shorter] += sums[i];
        }
        length = shorter;
    }
    return sums[0];
}
