#pragma once

/// Marks a formula that scalar, SIMD and CUDA code all call. It is always inlined: a copy left out of line in an
/// AVX-512 object could otherwise be the one that the linker keeps for every processor.
#ifdef __CUDACC__
#define JOSTLE_INLINE __host__ __device__ __forceinline__
#else
#define JOSTLE_INLINE inline __attribute__((always_inline))
#endif

/// Marks a larger function without heap, recursion or exceptions, which compiles for the host and for CUDA.
#ifdef __CUDACC__
#define JOSTLE_PORTABLE __host__ __device__ inline
#else
#define JOSTLE_PORTABLE inline
#endif

/// Unrolls the short loop that follows, so that its indices are constants.
#ifdef __CUDACC__
#define JOSTLE_UNROLL
#else
#define JOSTLE_UNROLL _Pragma("GCC unroll 8")
#endif
