/* Atomic additions that OpenCL C 1.2 lacks, on counters in global memory.

   A 32-bit counter overflows on large inputs, and 64-bit atomics are optional. Without them a
   counter is two 32-bit halves with a carry between them, so it is right once the kernel has ended
   but may lag while it runs: that is why these return nothing. Floats are added by trying until no
   other work-item got in between; their sum depends on the order, so it drifts from run to run.

   Define CLKIT_NO_INT64_ATOMICS to use the halves on any device. */
#ifndef CLKIT_ATOMICS_CL
#define CLKIT_ATOMICS_CL

#if defined(cl_khr_int64_base_atomics) && !defined(CLKIT_NO_INT64_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CLKIT_HAS_INT64_ATOMICS
#endif

void clkit_atomic_add_ulong(volatile global ulong *counter, ulong amount)
{
#ifdef CLKIT_HAS_INT64_ATOMICS
    atom_add(counter, amount);
#else
#ifdef __ENDIAN_LITTLE__
    const int low = 0, high = 1;
#else
    const int low = 1, high = 0;
#endif
    volatile global uint *halves = (volatile global uint *)counter;
    uint before = atomic_add(&halves[low], (uint)amount);
    uint carry = before + (uint)amount < before;
    atomic_add(&halves[high], (uint)(amount >> 32) + carry);
#endif
}

void clkit_atomic_add_long(volatile global long *counter, long amount)
{
    clkit_atomic_add_ulong((volatile global ulong *)counter, (ulong)amount);
}

/* The first try guesses zero, since a plain read would race with the other work-items. */
void clkit_atomic_add_float(volatile global float *counter, float amount)
{
    volatile global uint *bits = (volatile global uint *)counter;
    uint seen = 0, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_uint(as_float(expected) + amount));
    } while (seen != expected);
}

#if defined(cl_khr_fp64) && defined(CLKIT_HAS_INT64_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLKIT_HAS_DOUBLE_ATOMICS

void clkit_atomic_add_double(volatile global double *counter, double amount)
{
    volatile global ulong *bits = (volatile global ulong *)counter;
    ulong seen = 0, expected;
    do {
        expected = seen;
        seen = atom_cmpxchg(bits, expected, as_ulong(as_double(expected) + amount));
    } while (seen != expected);
}
#endif

#endif
