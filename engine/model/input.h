#pragma once

#include <string>
#include <variant>

#include "engine/model/edit.h"
#include "engine/model/params.h"

namespace jostle {

struct SetParam {
    const ParamInfo* param = nullptr;  ///< A row of paramTable().
    double value = 0;
};

struct UseSolver {
    SolverKind solver = SolverKind::Optimizer;
};

/// All that can reach a running world from outside. Its start and its inputs decide a run, bit for bit.
using Input = std::variant<Edit, SetParam, UseSolver>;

/// Such as "sweeps 40" or "grabbed crate". `model` is the one that it was applied to, or a later version.
std::string describe(const Input& input, const Model& model);

}  // namespace jostle
