#include "engine/model/model.h"

namespace jostle {

BodyIndex Model::addBody(const BodySpec& spec) {
    const Body& body = bodies.emplace_back(spec.shape, spec.mass, spec.mass * unitInertia(spec.shape), spec.material);
    const Pose pose{spec.pose.position, normalized(spec.pose.orientation)};
    info.push_back({spec.name, spec.color, pose, body.moves() ? spec.velocity : Twist{}});
    return static_cast<BodyIndex>(bodies.size() - 1);
}

void Model::addBallJoint(BodyIndex a, BodyIndex b, const Vec3& anchor_W) {
    const auto local = [&](BodyIndex i) { return i == kWorld ? anchor_W : toBody(info[i].initialPose, anchor_W); };
    joints.push_back({a, b, local(a), local(b)});
}

}  // namespace jostle
