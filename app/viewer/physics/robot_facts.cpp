#include "app/viewer/physics/robot_facts.h"

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/model/mobility.h"

namespace jostle::app {
namespace {

constexpr Vec3 kUp{0, 0, 1};
constexpr double kMostCamber = 0.5;  ///< The sine of the steepest axle.

bool owns(const Robot& robot, BodyIndex body) {
    return body >= robot.firstBody && body < robot.firstBody + robot.bodyCount;
}

/// Half the body's height, as it stands.
double wheelRadius(const Model& model, BodyIndex index) {
    const Body& body = model.bodies[index];
    const Mat3 axes = toMatrix(body.originPose(model.info[index].initialPose).orientation);
    const Vec3 up = absolute(axes.transposedTimes(kUp));
    return norm(scaled(up, body.shape.halfExtents)) + body.shape.radius;
}

std::vector<Wheel> wheelsOf(const Model& model, const Robot& robot) {
    struct Contact {
        int joint;
        Vec3 place, travel;  ///< The axle's way for one radian.
    };
    std::vector<Contact> contacts;
    Vec3 middle;
    for (const int index : robot.joints) {
        const Joint& joint = model.joints[index];
        if (joint.type != JointType::Hinge || joint.drive.motor.mode != MotorMode::Velocity) continue;
        const Pose frame = model.info[joint.b].initialPose * Pose{joint.anchorB, joint.frameB};
        const Vec3 axle = rotate(frame.orientation, {1, 0, 0});
        const double radius = wheelRadius(model, joint.b);
        if (!robot.floating || std::abs(axle.z) > kMostCamber || radius <= 0) continue;
        contacts.push_back({index, frame.position, radius * normalized(cross(axle, kUp))});
        middle += frame.position;
    }
    if (contacts.empty()) return {};
    middle = middle / static_cast<double>(contacts.size());

    // Forward is the way that the first wheel rolls, towards the base's x axis or else its y axis.
    const Quat base = model.bodies[robot.firstBody].originPose(model.info[robot.firstBody].initialPose).orientation;
    Vec3 forward = normalized(contacts.front().travel);
    if (dot(forward, rotate(base, {1, 0.5, 0})) < 0) forward = -forward;
    std::vector<Wheel> wheels;
    for (const auto& [joint, place, travel] : contacts) {
        const Vec3 perMetre = travel / squaredNorm(travel);
        wheels.push_back({joint, dot(forward, perMetre), dot(cross(kUp, place - middle), perMetre)});
    }
    return wheels;
}

/// From a carrier, along the joints that have it at the end `from`, to a body that is none.
BodyIndex beyondCarriers(const Model& model, BodyIndex body, BodyIndex Joint::* from, BodyIndex Joint::* to) {
    for (std::size_t hops = 0; hops < model.joints.size() && body != kWorld && model.info[body].carrier; ++hops) {
        const auto next = std::ranges::find(model.joints, body, from);
        if (next == model.joints.end()) break;
        body = (*next).*to;
    }
    return body;
}

}  // namespace

RobotFacts factsOf(const Model& model, int robot) {
    const Robot& subject = *model.robots[robot];
    RobotFacts facts{.mass = subject.fixedMass, .wheels = wheelsOf(model, subject)};
    Model alone = model;
    for (BodyIndex i = 0; i < std::ssize(model.bodies); ++i) {
        if (!owns(subject, i)) alone.bodies[i].mass = 0;
        if (!model.info[i].carrier) facts.mass += alone.bodies[i].mass;
    }
    facts.degreesOfFreedom = degreesOfFreedom(alone);
    for (int arm = 0; arm < std::ssize(model.arms); ++arm) {
        if (model.arms[arm]->robot == robot) facts.arm = arm;
    }
    return facts;
}

int robotOf(const Model& model, BodyIndex body) {
    const auto found = std::ranges::find_if(model.robots, [&](const auto& robot) { return owns(*robot, body); });
    return found == model.robots.end() ? -1 : static_cast<int>(found - model.robots.begin());
}

std::pair<BodyIndex, BodyIndex> shownEnds(const Model& model, const Joint& joint) {
    return {beyondCarriers(model, joint.a, &Joint::b, &Joint::a), shownBody(model, joint.b)};
}

BodyIndex shownBody(const Model& model, BodyIndex body) { return beyondCarriers(model, body, &Joint::a, &Joint::b); }

std::size_t movingBodyCount(const Model& model) {
    std::size_t bodies = 0;
    for (std::size_t i = 0; i < model.bodies.size(); ++i) bodies += model.bodies[i].moves() && !model.info[i].carrier;
    return bodies;
}

}  // namespace jostle::app
