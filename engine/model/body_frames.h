#pragma once

#include <algorithm>

#include "engine/model/model.h"

namespace jostle {

/// Undoes Body::originVelocity(). `pose` is the mass frame's.
inline Twist massVelocity(const Body& body, const Pose& pose, const Twist& ofOrigin) {
    if (!body.framesDiffer) return ofOrigin;
    return {pointVelocity(ofOrigin, -rotate(pose.orientation, body.frame.position)), ofOrigin.angular};
}

/// Of all the mass frames.
inline std::vector<Pose> initialPoses(const Model& model) {
    std::vector<Pose> poses(model.info.size());
    std::ranges::transform(model.info, poses.begin(), &BodyInfo::initialPose);
    return poses;
}

}  // namespace jostle
