// What shows a sphere-on-sphere joint.
#pragma once

#include <array>
#include <deque>

#include "render/overlay.h"

namespace jostle::render {

/// Of body a's sphere and of body b's.
inline const std::array kSphereColors{colorFromHex(0x6FDCC8), colorFromHex(0xBFA3FF)};
inline const Vec3f kTraceColor = colorFromHex(0xFFE9C4);

/// Where the contact point has been.
class SphereTrace {
public:
    struct Point {
        Vec3 world;
        std::array<Vec3, 2> onSphere;  ///< From each centre, of unit length, in that body's mass frame.
    };

    /// Keeps the point at these poses if it has moved enough to see, and forgets all but the latest `most`.
    void follow(const Joint& joint, std::span<const Pose> poses, std::size_t most);

    /// The oldest first.
    [[nodiscard]] const std::deque<Point>& points() const { return points_; }

private:
    std::deque<Point> points_;
};

/// Draws both spheres, the contact frame, the force on body b [N], and the trace in the world and on each sphere.
void addSpheres(Picture& picture, const Joint& joint, const SphereTrace& trace, const Vec3& force,
                const OverlayScale& scale);

}  // namespace jostle::render
