/* The number type, REAL: float or double. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
/* A fused multiply-add rounds once where the reference rounds twice. */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE(a, b) a##b
#define VECTOR(type, lanes) PASTE(type, lanes)
#define INLINE static inline __attribute__((always_inline))

typedef REAL real;
