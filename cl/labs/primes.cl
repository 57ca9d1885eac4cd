/* Counts the primes among `values`, three ways.

   Work-item i tests values i, i + G, i + 2G and so on, so any G is right, even one below n. The
   kernels differ only in how the work-items' finds reach the one counter. */

bool is_prime(uint value)
{
    if (value < 4) {
        return value >= 2;
    }
    if (value % 2 == 0) {
        return false;
    }
    /* 65535 is the last divisor whose square fits a uint. */
    for (uint divisor = 3; divisor <= 65535 && divisor * divisor <= value; divisor += 2) {
        if (value % divisor == 0) {
            return false;
        }
    }
    return true;
}

/* Wrong on purpose: two work-items can read the same count, and both write back one more.
   `volatile` keeps the compiler from gathering the increments in a register. */
kernel void count_racy(global const uint *values, uint n, volatile global uint *count)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        if (is_prime(values[i])) {
            *count += 1;
        }
    }
}

/* Right: an atomic increment cannot be interrupted. But every prime queues for one address. */
kernel void count_atomic(global const uint *values, uint n, global uint *count)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        if (is_prime(values[i])) {
            atomic_inc(count);
        }
    }
}

/* Each work-item counts in private, each group in local memory, and only the group's total goes to
   global memory. */
kernel void count_local(global const uint *values, uint n, global uint *count)
{
    local uint group_count;
    if (get_local_id(0) == 0) {
        group_count = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint own_count = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        own_count += is_prime(values[i]);
    }
    atomic_add(&group_count, own_count);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) {
        atomic_add(count, group_count);
    }
}
