#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "engine/model/params.h"

namespace jostle {

/// The shape within which a solver keeps a contact's friction, along its two tangents and in units of mu fn.
struct FrictionLimit {
    int corners = 0;  ///< Of a regular polygon; 0 for Coulomb's circle.

    /// The square around the circle. Other polygons lie within it, with a corner on the first tangent.
    bool box = false;

    static FrictionLimit of(const Params& params) {
        if (params.solver == SolverKind::Exact) return {};
        if (params.solver == SolverKind::Baseline || params.friction == FrictionModel::Box) return {4, true};
        return {params.friction == FrictionModel::Directions ? params.frictionCorners() : 0};
    }

    [[nodiscard]] bool round() const { return corners == 0; }

    /// The least friction that it allows in any direction.
    [[nodiscard]] double apothem() const { return round() || box ? 1 : std::cos(std::numbers::pi / corners); }

    [[nodiscard]] std::array<double, 2> corner(int i) const {
        const double angle = std::numbers::pi * (2 * i + (box ? 1 : 0)) / corners,
                     reach = box ? std::numbers::sqrt2 : 1;
        return {reach * std::cos(angle), reach * std::sin(angle)};
    }

    /// 1 on the limit, and less within it.
    [[nodiscard]] double usedBy(double along1, double along2) const {
        if (box) return std::fmax(std::abs(along1), std::abs(along2));
        if (round()) return std::hypot(along1, along2);
        const double half = std::numbers::pi / corners;
        return std::hypot(along1, along2) * std::cos(std::remainder(std::atan2(along2, along1) - half, 2 * half)) /
               apothem();
    }
};

}  // namespace jostle
