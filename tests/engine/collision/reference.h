// Random shapes, and slow geometry in the world frame that shares no code with the narrow phase.
#pragma once

#include <random>

#include "engine/model/model.h"

namespace jostle::test {

inline constexpr double kQuarterTurn = 1.5707963267948966;

struct Placed {
    Shape shape;
    Pose pose;
};

/// Draws the same numbers with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    double logBetween(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
    Vec3 inCube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
    Vec3 direction() { return normalized(inCube(1)); }
    Quat orientation() { return fromRotationVector(inCube(3)); }

    /// Every length is drawn on its own, so a wide range gives needles and sheets.
    Shape shape(ShapeType type, double least, double most);

    /// Of points on an ellipsoid, or on the rims of an elliptic cylinder. It is off its origin, and may lie askew.
    Shape hull(const Vec3& size, int pointCount);

private:
    std::mt19937 engine_;
};

/// A hull of no thickness, for the functions here and not for the engine.
Shape triangleShape(const Vec3& a, const Vec3& b, const Vec3& c);

/// From the surface; negative inside.
double signedDistance(const Placed& body, const Vec3& point);

/// The gap between the bodies' shadows on `axis`, which points from a to b. No gap exceeds the signed distance.
double gapAlong(const Placed& a, const Placed& b, const Vec3& axis);

/// Between the surfaces; in overlap, minus the shortest separating translation. Only `a` may be a plane.
double signedDistance(const Placed& a, const Placed& b);

/// A mass of 0 makes it static.
BodyIndex add(Model& model, const Placed& body, double mass = 1, const Vec3& velocity = {}, int material = 0);

}  // namespace jostle::test
