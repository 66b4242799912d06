// What the tests of joints share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "engine/model/joint_reading.h"
#include "tests/engine/worlds.h"

namespace jostle::test {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

inline Model underGravity(double friction = 0.5, double restitution = 0) {
    Model model = emptySpace(friction, restitution);
    model.gravity = {0, 0, -kGravity};
    return model;
}

inline JointReading reading(const Simulation& simulation, int joint = 0) {
    return readJoint(simulation.model().joints[joint], simulation.jointStates()[joint], simulation.poses(),
                     simulation.velocities());
}

/// Over all joints, in metres or radians.
inline double worstJointError(const Simulation& simulation) {
    double worst = 0;
    for (int i = 0; i < std::ssize(simulation.model().joints); ++i) {
        const JointReading joint = reading(simulation, i);
        worst = std::max({worst, joint.linearError, joint.angularError});
    }
    return worst;
}

/// A thin box between two points.
inline BodySpec bar(const Vec3& from, const Vec3& to, double mass, double thickness = 0.02) {
    const Vec3 along = normalized(to - from), across = normalized(cross(along, {0.01, 1, 0.02}));
    return body(Shape::box({norm(to - from), thickness, thickness}), mass, 0.5 * (from + to), {},
                toQuat({{along, across, cross(along, across)}}));
}

inline JointSpec hinge(BodyIndex a, BodyIndex b, const Vec3& anchor, const Vec3& axis, const JointDrive& drive = {}) {
    return {.type = JointType::Hinge, .a = a, .b = b, .anchor = anchor, .axis = axis, .drive = drive};
}

inline JointSpec slider(BodyIndex a, BodyIndex b, const Vec3& axis, const JointDrive& drive = {}) {
    return {.type = JointType::Slider, .a = a, .b = b, .axis = axis, .drive = drive};
}

inline JointSpec rod(BodyIndex a, BodyIndex b, const Vec3& onA, const Vec3& onB, const JointDrive& drive = {}) {
    return {.type = JointType::Distance, .a = a, .b = b, .anchor = onA, .anchorB = onB, .drive = drive};
}

/// Drives with one thing set.
inline JointDrive limited(double low, double high) {
    JointDrive drive;
    drive.limits = {low, high};
    return drive;
}

inline JointDrive sprung(const Spring& spring) {
    JointDrive drive;
    drive.spring = spring;
    return drive;
}

inline JointDrive driven(MotorMode mode, const Vec3& target, double maxEffort = HUGE_VAL) {
    JointDrive drive;
    drive.motor = {mode, target, maxEffort};
    return drive;
}

}  // namespace jostle::test
