// One element's centre line and sections, to machine precision.
#pragma once

#include <array>

#include "engine/math/pose.h"

namespace jostle::rod {

/// A section of a rod, in the world frame. Its x axis is the tangent.
struct Section {
    Vec3 position;
    Mat3 axes = kIdentity;

    static Section of(const Pose& pose) { return {pose.position, toMatrix(pose.orientation)}; }
    [[nodiscard]] const Vec3& tangent() const { return axes.column[0]; }
};

struct CurvePoint {
    Vec3 position, tangent;
    Vec3 bend;  ///< The tangent's derivative [1/m].
};

/// A section, and its twist for a unit rate of each curvature of its element, whose start is held. A helix has three
/// of those, and a clothoid three for each end.
struct Reach {
    Section section;
    std::array<Twist, 6> by;
};

struct Arc {
    Section start;
    Vec3 curvature;  ///< At the start [1/m].
    Vec3 slope;      ///< Of the curvature [1/m^2].
    double length = 0;
    bool clothoid = false;

    // `s` is the length from the start.
    [[nodiscard]] Section sectionAt(double s) const;
    [[nodiscard]] CurvePoint pointAt(double s) const;
    void reachAt(double s, Reach& out) const;

    /// The most that the centre line curves [1/m].
    [[nodiscard]] double mostBend() const;
};

}  // namespace jostle::rod
