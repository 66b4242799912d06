#pragma once

#include <optional>
#include <span>

#include "engine/query/ray.h"

namespace jostle::render {

/// A place in a view, from its top left corner [px].
struct Pixel {
    double x = 0, y = 0;
};

struct Ball {
    Vec3 centre;
    double radius = 0;
};

/// Orbits a target with z up. It sees 40 degrees across the shorter side of its view.
struct Camera {
    Vec3 target;
    double distance = 5;           ///< From the eye to the target [m].
    double yaw = -1.15;            ///< Of the eye about the target, from +x towards +y [rad].
    double pitch = 0.3;            ///< Of the eye above the target [rad].
    double width = 1, height = 1;  ///< Of the view [px].

    bool operator==(const Camera&) const = default;

    [[nodiscard]] Vec3 eye() const;

    /// Columns: right, up and backwards, in the world frame.
    [[nodiscard]] Mat3 axes() const;

    /// Pixels that one metre covers, one metre in front of the eye.
    [[nodiscard]] double focalLength() const;

    /// At the target's depth.
    [[nodiscard]] double metresPerPixel() const { return distance / focalLength(); }

    /// Nothing nearer than this is drawn [m].
    [[nodiscard]] double nearDepth() const { return 0.01 * distance; }

    /// How far in front of the eye a point lies [m].
    [[nodiscard]] double depthOf(const Vec3& point_W) const;

    /// Empty for a point that is not beyond the near plane.
    [[nodiscard]] std::optional<Pixel> project(const Vec3& point_W) const;
    [[nodiscard]] Vec3 unproject(const Pixel& pixel, double depth) const;
    [[nodiscard]] Ray rayThrough(const Pixel& pixel) const;

    void lookAt(const Vec3& eye_W, const Vec3& target_W);

    /// Both take the pointer's movement [px]. Under a pan, what lies at the target's depth follows the pointer.
    void orbit(double dx, double dy);
    void pan(double dx, double dy);

    /// Scales the distance by `factor`, while `pivot_W` keeps its place in the view.
    void zoom(double factor, const Vec3& pivot_W);

    /// Without turning, moves so that the balls fill the view.
    void frame(std::span<const Ball> balls);
};

}  // namespace jostle::render
