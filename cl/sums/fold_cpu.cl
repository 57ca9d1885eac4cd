/* A level of the summation tree of sums/tree.cl, shaped for a CPU. The sums are the same.
 *
 * There a work-item gathers FAN_IN terms that lie far apart, which costs a CPU a cache line for
 * each. Here it makes RUN neighbouring sums together, and so reads consecutive addresses. */

#include "real.cl"

kernel void fold_cpu(global const real *from, global real *to, uint lists, uint length,
                     uint shorter)
{
    uint runs = (shorter + RUN - 1) / RUN;
    for (uint item = get_global_id(0); item < lists * runs; item += get_global_size(0)) {
        global const real *list = from + (size_t)(item / runs) * length;
        uint first = item % runs * RUN;
        uint count = min(shorter - first, (uint)RUN);
        real sums[RUN] = {0};
        for (uint at = first; at < length; at += shorter) {
            for (uint i = 0; i < min(count, length - at); i++) {
                sums[i] += (list + at)[i];
            }
        }
        for (uint i = 0; i < count; i++) {
            to[item / runs * shorter + first + i] = sums[i];
        }
    }
}
