#pragma once

#include "engine/model/model.h"
#include "engine/model/sphere_on_sphere.h"

namespace jostle {

/// Where JointState::force acts, in the world frame.
inline Vec3 loadPoint(const Joint& joint, std::span<const Pose> poses) {
    return joint.type == JointType::SphereOnSphere ? sphereContact(joint, poses).point
                                                   : anchorInWorld(poses, joint.b, joint.anchorB);
}

}  // namespace jostle
