/* Pi, by integration and by throwing darts.

   Work-items take every Gth piece of the work, so any G is right. Each leaves a partial result in
   its own element, which needs no atomics, and `clkit run --sum` adds those up. */

#include <clkit/random.cl>

/* Fusing x*x + y*y on some devices and not on others would move a few darts. */
#pragma OPENCL FP_CONTRACT OFF

/* This work-item's share of the n strips under 4 / (1 + x^2), from 0 to 1. */
float sum_of_heights(ulong n)
{
    float sum = 0;
    for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) {
        float x = (i + 0.5f) / n;
        sum += 4 / (1 + x * x);
    }
    return sum;
}

/* `partial` has G elements. */
kernel void midpoint(ulong n, global float *partial)
{
    partial[get_global_id(0)] = sum_of_heights(n);
}

/* `partial` has an element for each group, and `scratch` one for each of its work-items. */
kernel void midpoint_grouped(ulong n, global float *partial, local float *scratch)
{
    size_t me = get_local_id(0);
    scratch[me] = sum_of_heights(n);
    /* Fold the upper half onto the lower. Rounding up lets L be any number. */
    for (size_t left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < left / 2) {
            scratch[me] += scratch[me + (left + 1) / 2];
        }
    }
    if (me == 0) {
        partial[get_group_id(0)] = scratch[0];
    }
}

#define DARTS_PER_STREAM 256

/* Throws n darts at the unit square; `hits`, of G elements, counts those in the quarter circle.
   A random stream belongs to a batch of darts, not to a work-item, so the total is the same for
   every G. */
kernel void monte_carlo(ulong n, ulong seed, global ulong *hits)
{
    ulong inside = 0;
    for (ulong batch = get_global_id(0); batch * DARTS_PER_STREAM < n;
         batch += get_global_size(0)) {
        clkit_random random = clkit_random_start(seed, batch);
        ulong darts = min(n - batch * DARTS_PER_STREAM, (ulong)DARTS_PER_STREAM);
        for (ulong dart = 0; dart < darts; dart++) {
            float x = clkit_random_float(&random);
            float y = clkit_random_float(&random);
            inside += x * x + y * y <= 1;
        }
    }
    hits[get_global_id(0)] = inside;
}
