// One contact by itself: u = W r + q. W has a positive definite symmetric part.
#pragma once

#include <optional>

#include "engine/math/vector.h"

namespace jostle::exact {

struct OneContact {
    Mat3 response;  ///< W
    Vec3 free;      ///< q
    double friction = 0;

    /// The size of coulombResidual() over that of q, with the impulse taken as the velocity that W's mean diagonal
    /// gives it.
    [[nodiscard]] double error(const Vec3& impulse) const;

    /// Newton from the guess, with the enumeration as its fail-safe (Daviet, Bertails-Descoubes and Boissieux 2011).
    [[nodiscard]] Vec3 solve(const Vec3& guess = {}) const;

    /// Newton on the Fischer-Burmeister function of the cone. Nothing if it does not converge.
    [[nodiscard]] std::optional<Vec3> solveByNewton(const Vec3& guess) const;

    /// Tries take-off, sticking, and each direction of sliding that a quartic allows.
    [[nodiscard]] Vec3 solveByEnumeration() const;
};

}  // namespace jostle::exact
