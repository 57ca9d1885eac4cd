/* The number type, REAL: float or double. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
/* A fused multiply-add rounds once where the reference rounds twice. */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b) /* JOIN(REAL, 2) is float2 or double2. */
#define INLINE static inline __attribute__((always_inline))

typedef REAL real;
