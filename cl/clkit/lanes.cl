/* Types for code that is written once and works on scalars or on vectors.

   A GPU runs work-items side by side, so each works on scalars. A CPU is fast only if a work-item
   fills its vector registers itself. Define CLKIT_LANES as 2, 4, 8 or 16 before including this,
   and each type below holds that many values. */
#ifndef CLKIT_LANES_CL
#define CLKIT_LANES_CL

#define CLKIT_JOIN_NOW(a, b) a##b
#define CLKIT_JOIN(a, b) CLKIT_JOIN_NOW(a, b)

#ifndef CLKIT_LANES
#define CLKIT_LANES 1
#endif

/* Scalars are cast, because NVIDIA's optimiser cannot see through convert_ulong and its kin. */
#if CLKIT_LANES == 1
#define CLKIT_WIDE(name) name
#define CLKIT_CONVERT(type, value) ((type)(value))
#else
#define CLKIT_WIDE(name) CLKIT_JOIN(name, CLKIT_LANES)
#define CLKIT_CONVERT(type, value) CLKIT_WIDE(CLKIT_JOIN(convert_, type))(value)
#endif

/* Each lane's bits as `type`. */
#define CLKIT_AS(type, value) CLKIT_WIDE(CLKIT_JOIN(as_, type))(value)

typedef CLKIT_WIDE(int) clkit_ints;
typedef CLKIT_WIDE(uint) clkit_uints;
typedef CLKIT_WIDE(ulong) clkit_ulongs;
typedef CLKIT_WIDE(float) clkit_floats;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef CLKIT_WIDE(double) clkit_doubles;
#endif

#endif
