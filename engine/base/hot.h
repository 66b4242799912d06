#pragma once

/// Marks a function in which much of a step is spent. All that it calls is inlined, and where the platform can choose
/// at load time it is compiled for AVX2 as well. That has no fused multiply-add, so both round alike.
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__)
#define JOSTLE_HOT __attribute__((flatten, target_clones("avx2", "default")))
#else
#define JOSTLE_HOT __attribute__((flatten))
#endif
