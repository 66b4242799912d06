#pragma once

#include <string>

#include "engine/math/pose.h"

namespace jostle::test {

/// A way to tell a scene differently that leaves its mechanics the same.
struct Variant {
    std::string name;
    bool mirrored = false;                  ///< x and y change places, in the world and in every body. It comes first.
    double length = 1, time = 1, mass = 1;  ///< Factors. Gravity, forces and the step follow from them.
    Quat turn{};
    Vec3 shift{};           ///< [m], last of all.
    bool reversed = false;  ///< The order of the bodies, of the joints, and of each joint's two bodies.

    /// The text of the changed scene, without the expectations.
    [[nodiscard]] std::string apply(const std::string& sceneText) const;

    /// From the changed scene back to the original, where the expectations hold.
    [[nodiscard]] Vec3 originalPoint(const Vec3& point) const;
    [[nodiscard]] Twist originalVelocity(const Twist& velocity) const;
};

}  // namespace jostle::test
