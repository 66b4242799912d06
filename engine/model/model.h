#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/math/pose.h"
#include "engine/model/shape.h"

namespace jostle {

/// A place in Model::bodies. Bodies are only ever appended, so an index stays valid in every later version.
using BodyIndex = std::int32_t;
inline constexpr BodyIndex kWorld = -1;  ///< The fixed frame, as one end of a joint.

struct Material {
    std::string name;
    double friction = 0.5;
    double restitution = 0;
};

struct Body {
    Shape shape;
    double mass = 0;  ///< [kg]; 0 for a static body.
    Vec3 inertia;     ///< Principal moments about the body axes [kg m^2].
    int material = 0;

    [[nodiscard]] bool moves() const { return mass > 0; }
};

/// [J]
inline double kineticEnergy(const Body& body, const Pose& pose, const Twist& velocity) {
    const Vec3 spin_B = rotate(conjugate(pose.orientation), velocity.angular);
    return (body.mass * squaredNorm(velocity.linear) + dot(spin_B, scaled(body.inertia, spin_B))) / 2;
}

/// What a step never reads.
struct BodyInfo {
    std::string name;
    std::optional<Vec3f> color;  ///< sRGB, 0 to 1.
    Pose initialPose;
    Twist initialVelocity;
};

/// Keeps two points together. Each anchor is in its own body's frame; for kWorld that is the world frame.
struct BallJoint {
    BodyIndex a = kWorld, b = kWorld;
    Vec3 anchorA, anchorB;
};

/// One end of a joint, in the world frame.
inline Vec3 anchorInWorld(std::span<const Pose> poses, BodyIndex body, const Vec3& anchor) {
    return body == kWorld ? anchor : toWorld(poses[body], anchor);
}

/// All that describes a body, for adding one.
struct BodySpec {
    std::string name;
    Shape shape;
    double mass = 1;  ///< 0 makes it static.
    int material = 0;
    Pose pose;
    Twist velocity;
    std::optional<Vec3f> color;
};

/// The part of a world that a step leaves alone. A running simulation shares it as a constant; an edit makes a copy.
struct Model {
    Vec3 gravity{0, 0, -9.81};
    double dt = 1.0 / 60;  ///< Time between two reported states [s].
    std::vector<Material> materials{Material{"default"}};
    std::vector<Body> bodies;
    std::vector<BodyInfo> info;  ///< One for each body.
    std::vector<BallJoint> joints;

    BodyIndex addBody(const BodySpec& spec);

    /// Joins two bodies at a point given in the world frame, with the bodies in their initial poses.
    void addBallJoint(BodyIndex a, BodyIndex b, const Vec3& anchor_W);
};

}  // namespace jostle
