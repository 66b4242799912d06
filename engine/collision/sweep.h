// When two moving shapes first meet.
#pragma once

#include <optional>

#include "engine/collision/manifold.h"
#include "engine/model/model.h"

namespace jostle {

/// A stretch of a body's path, along which nothing strikes it. It is that of the mass frame.
struct Leg {
    double start = 0;  ///< Within the step [s].
    Pose pose;
    Twist velocity;
    Vec3 acceleration{};
    bool swings = false;  ///< Its velocity turns with it, as on a hinge.

    [[nodiscard]] Pose poseAt(double time) const;
    [[nodiscard]] Twist velocityAt(double time) const;
};

struct Mover {
    const Body& body;
    const Leg& leg;

    [[nodiscard]] Collider colliderAt(double time) const {
        return makeCollider(body.shape, body.originPose(leg.poseAt(time)));
    }
};

struct Hit {
    double time = 0;
    Vec3 normal;  ///< From a to b.
};

struct SweepQuery {
    Mover a, b;
    double from, until;  ///< [s]
    double depth;        ///< Pieces that overlap by less have not met [m].
    double tolerance;    ///< Of the depth at the hit.

    /// Report the instant at which the pieces that meet were still just apart, if there is one. Overlapping triangles
    /// each have their own way out, and only then do they agree on the normal.
    bool justBefore = false;
};

/// By conservative advancement. One of the bodies is a solid.
std::optional<Hit> findFirstHit(const SweepQuery& query);

}  // namespace jostle
