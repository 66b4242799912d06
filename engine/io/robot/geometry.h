// Shapes and masses, as both readers and the builder need them.
#pragma once

#include "engine/io/robot/description.h"
#include "engine/model/piece_tree.h"

namespace jostle::robot {

/// What a flat shape gets, so that it has a volume [m].
inline constexpr double kLeastThickness = 1e-4;

/// Nothing if the points are flat.
std::optional<Shape> solidHullOf(std::span<const Vec3> points);

/// Flat points are thickened.
Shape thickHullOf(std::span<const Vec3> points);

/// Of a solid, exactly.
Bounds boundsOf(const ShapeView& shape, const Pose& pose);

/// The shortest rotation of +z onto a direction of length 1.
Quat turnZOnto(const Vec3& direction);

Mat3 diagonalMatrix(const Vec3& entries);

/// The same mass, seen from the frame in which its own has this pose.
Mass moved(const Mass& mass, const Pose& pose);

/// Of two in one frame.
Mass combined(const Mass& a, const Mass& b);

}  // namespace jostle::robot
