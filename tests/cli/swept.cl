/* Kernels that go right and wrong in known ways. Each should leave the sum of `values` in `total`.
 */

void add_strided(global const uint *values, uint n, global uint *total)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_add(total, values[i]);
    }
}

/* -D FAULT picks what happens at L=4. */
kernel void faulty(global const uint *values, uint n, global uint *total)
{
    add_strided(values, n, total);
    if (get_local_size(0) == 4) {
#if FAULT == 1
        atomic_inc(total);
#elif FAULT == 2
        while (*(volatile global uint *)total != 1) {
        }
#elif FAULT == 3
        ((volatile global uint *)total)[-((long)1 << 44)] = 1;
#elif FAULT == 4
        printf("chatter\n");
#endif
    }
}

/* Right only if G covers the values. */
kernel void one_each(global const uint *values, uint n, global uint *total)
{
    if (get_global_id(0) < n) {
        atomic_add(total, values[get_global_id(0)]);
    }
}

/* Partial sums, whose total is rounded differently for each G. */
kernel void partial(uint n, global float *sums)
{
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        sum += 1.0f / (1 + i);
    }
    sums[get_global_id(0)] = sum;
}
