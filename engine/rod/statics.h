// A clamped rod at rest under its own weight, touching nothing.
#pragma once

#include "engine/rod/filament.h"

namespace jostle::rod {

/// Takes `curvatures` downhill to a stable rest. False if it did not get there.
bool settle(const Filament& filament, const Quat& clamp, const Vec3& gravity, std::span<Vec3> curvatures);

/// Inverse statics: the natural curvatures with which the rod is at rest in just this shape.
/// The filament's own are not read.
std::vector<Vec3> naturalCurvaturesFor(const Filament& filament, const Quat& clamp, const Vec3& gravity,
                                       std::span<const Vec3> curvatures);

/// A rest in this shape is stable if the rod is over this many times as stiff as it is. So it is stable now if the
/// result is under 1, and at any stiffness if that is 0. The natural curvatures do not matter.
double stiffnessNeeded(const Filament& filament, const Quat& clamp, const Vec3& gravity,
                       std::span<const Vec3> curvatures);

/// Whether that is under 1. It is far cheaper.
bool isStable(const Filament& filament, const Quat& clamp, const Vec3& gravity, std::span<const Vec3> curvatures);

}  // namespace jostle::rod
