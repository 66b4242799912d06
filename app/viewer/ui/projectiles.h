#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/model/model.h"

namespace jostle::app {

/// What the user throws: one of each kind of solid.
enum class Projectile : std::uint8_t { Ball, Box, Capsule, Cylinder, Rock, Jack };
inline constexpr std::array<std::string_view, 6> kProjectileNames{"ball", "box", "capsule", "cylinder", "rock", "jack"};

/// A body that matters to the scene and can be seen: dense, and about as wide as a typical one of its first
/// `sceneBodies`. It flies from a quarter of the way from `eye` to `aim`, through `aim`.
BodySpec projectileFor(Projectile kind, const Model& model, std::size_t sceneBodies, double typicalSize,
                       double viewDistance, const Vec3& eye, const Vec3& aim);

}  // namespace jostle::app
