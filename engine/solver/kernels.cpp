#include "engine/solver/kernels.h"

namespace jostle {

// One from each build of kernels_for_target.cpp.
extern const Kernels kScalarKernels, kNarrowKernels;
#ifdef __x86_64__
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
#ifdef __x86_64__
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
#ifdef __x86_64__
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
