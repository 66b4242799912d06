// The kinematics of two spheres that are held against each other. Body a is often called F, and b is B.
#pragma once

#include <span>

#include "engine/model/joint.h"

namespace jostle {

/// A body's mass frame, all in the world frame.
struct BodyKinematics {
    Pose pose;
    Twist velocity;
    Twist acceleration{};  ///< Of the centre of mass, and angular.
};

/// All in the world frame. The slip is the tangential velocity of b's material point at the contact, relative to a's.
struct SphereContact {
    Vec3 point;  ///< It divides the line between the centres as the radii do, also when the spheres do not touch.

    /// Columns x and y are tangents, and z is the normal, from a's centre to b's. Where the centres coincide, the
    /// normal is the z axis of a's body frame.
    Mat3 frame;

    double positionError = 0;  ///< The distance between the centres, less both radii [m].
    Vec3 velocityError;        ///< Along the frame's axes: the slip, and the rate of the position error [m/s].
    Vec3 accelerationError;    ///< The rate of that, in axes that spin about the normal with body a [m/s^2].

    Vec3 slip;              ///< [m/s]
    Vec3 slipAcceleration;  ///< The tangential part of its rate [m/s^2].
};

JOSTLE_OUT_OF_LINE SphereContact sphereContact(const Joint& joint, const BodyKinematics& a, const BodyKinematics& b);

/// For bodies that do not accelerate. `poses` and `velocities` are those of all bodies; the latter may be empty.
JOSTLE_OUT_OF_LINE SphereContact sphereContact(const Joint& joint, std::span<const Pose> poses,
                                               std::span<const Twist> velocities = {});

/// A sphere-on-sphere joint after a step. The acceleration error is that of the step's middle.
struct SphereContactReport {
    SphereContact contact;
    Vec3 forceOnA, forceOnB;  ///< At the contact point, as the mean over the step [N].
};

}  // namespace jostle
