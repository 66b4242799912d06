#pragma once

#include <vector>

#include "engine/solver/kernels.h"

namespace jostle::newton {

/// Makes H = I + sum(J^T G J) and factors it, on all threads if it is large. The result is the same on any number.
/// False if rounding left the matrix indefinite.
bool assembleAndFactor(const Kernels& kernels, const BlockMatrix& matrix, const Assembly& assembly,
                       std::vector<int>& scratch);

}  // namespace jostle::newton
