// What a joint is doing, from its bodies' poses and velocities alone.
#pragma once

#include <span>

#include "engine/model/joint.h"

namespace jostle {

struct JointReading {
    Pose frameA, frameB;   ///< Each end's anchor and joint frame, in the world.
    Vec3 position, speed;  ///< See joint.h. Zero for a fixed or sphere-on-sphere joint.

    /// How far the joint is from closed and within its limits [m], [rad].
    double linearError = 0, angularError = 0;

    double springEnergy = 0;  ///< [J]
};

/// `poses` and `velocities` are those of all bodies' mass frames.
JointReading readJoint(const Joint& joint, const JointState& state, std::span<const Pose> poses,
                       std::span<const Twist> velocities);

/// Of a hinge or a slider whose bodies' mass frames have these poses. A hinge's whole turns bring it nearest to `near`.
double positionAt(const Joint& joint, const Pose& a, const Pose& b, double near);

/// How many of the six relative motions it always forbids.
int constrainedMotions(const Joint& joint);

}  // namespace jostle
