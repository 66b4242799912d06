#include "engine/solver/kernels.h"

// On Windows, GCC does not align the stack for AVX registers.
#if defined(__x86_64__) && !defined(_WIN32)
#define JOSTLE_WIDE_KERNELS
#endif

namespace jostle {

// One from each build of kernels_for_target.cpp.
extern const Kernels kScalarKernels, kNarrowKernels;
#ifdef JOSTLE_WIDE_KERNELS
extern const Kernels kAvx2Kernels, kAvx512Kernels;
#endif

std::string_view name(InstructionSet set) {
    switch (set) {
        case InstructionSet::Scalar: return "scalar";
        case InstructionSet::Narrow: return "128-bit SIMD";
        case InstructionSet::Avx2: return "AVX2";
        case InstructionSet::Avx512: return "AVX-512";
    }
    return {};
}

const std::vector<InstructionSet>& availableInstructionSets() {
    static const std::vector<InstructionSet> sets = [] {
        std::vector found{InstructionSet::Scalar, InstructionSet::Narrow};
#ifdef JOSTLE_WIDE_KERNELS
        if (__builtin_cpu_supports("avx2")) found.push_back(InstructionSet::Avx2);
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
            found.push_back(InstructionSet::Avx512);
        }
#endif
        return found;
    }();
    return sets;
}

const Kernels& kernelsFor(InstructionSet set) {
#ifdef JOSTLE_WIDE_KERNELS
    if (set == InstructionSet::Avx512) return kAvx512Kernels;
    if (set == InstructionSet::Avx2) return kAvx2Kernels;
#endif
    return set == InstructionSet::Scalar ? kScalarKernels : kNarrowKernels;
}

const Kernels& bestKernels() {
    static const Kernels& best = kernelsFor(availableInstructionSets().back());
    return best;
}

}  // namespace jostle
