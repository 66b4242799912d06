#pragma once

#include <algorithm>
#include <tuple>

#include "engine/model/model.h"

namespace jostle::test {

/// Bit for bit, in all that a step or a trajectory depends on.
inline bool sameModel(const Model& a, const Model& b) {
    const auto same = [](const auto& left, const auto& right, auto fields) {
        return std::ranges::equal(left, right, {}, fields, fields);
    };
    const auto material = [](const Material& m) { return std::tie(m.friction, m.restitution); };
    const auto body = [](const Body& x) {
        return std::tie(x.shape.type, x.shape.halfExtents, x.shape.radius, x.mass, x.inertia, x.material);
    };
    const auto info = [](const BodyInfo& x) {
        return std::tie(x.name, x.initialPose.position, x.initialPose.orientation.w, x.initialPose.orientation.v,
                        x.initialVelocity.linear, x.initialVelocity.angular);
    };
    const auto joint = [](const Joint& j) { return std::tie(j.a, j.b, j.anchorA, j.anchorB); };
    return a.gravity == b.gravity && a.dt == b.dt && same(a.materials, b.materials, material) &&
           same(a.bodies, b.bodies, body) && same(a.info, b.info, info) && same(a.joints, b.joints, joint);
}

}  // namespace jostle::test
