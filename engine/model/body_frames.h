#pragma once

#include "engine/model/model.h"

namespace jostle {

/// Undoes Body::originVelocity(). `pose` is the mass frame's.
inline Twist massVelocity(const Body& body, const Pose& pose, const Twist& ofOrigin) {
    if (!body.framesDiffer) return ofOrigin;
    return {pointVelocity(ofOrigin, -rotate(pose.orientation, body.frame.position)), ofOrigin.angular};
}

}  // namespace jostle
