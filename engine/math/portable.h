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

/// Marks a portable function in a header that would only clutter the hot loop which seldom calls it.
#ifdef __CUDA_ARCH__
#define JOSTLE_RARE JOSTLE_PORTABLE __noinline__
#elif defined(__CUDACC__)
#define JOSTLE_RARE JOSTLE_PORTABLE
#else
#define JOSTLE_RARE inline __attribute__((noinline))
#endif

/// Marks a portable function that is too large to compile in every file that calls it. CUDA code includes its source,
/// so all that is in that file must be portable.
#ifdef __CUDA_ARCH__
#define JOSTLE_OUT_OF_LINE JOSTLE_PORTABLE __noinline__
#elif defined(__CUDACC__)
#define JOSTLE_OUT_OF_LINE JOSTLE_PORTABLE
#else
#define JOSTLE_OUT_OF_LINE
#endif

// What only the CPU's solver reaches in a portable function stands inside #ifndef __CUDA_ARCH__.

/// Unrolls the short loop that follows, so that its indices are constants.
#ifdef __CUDACC__
#define JOSTLE_UNROLL
#else
#define JOSTLE_UNROLL _Pragma("GCC unroll 8")
#endif
