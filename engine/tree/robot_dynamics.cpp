#include "engine/tree/robot_dynamics.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/require.h"

namespace jostle {

RobotDynamics::RobotDynamics(const Model& model, const Robot& robot, std::span<const Pose> poses)
    : model_(model), rootPose_(poses[robot.firstBody]) {
    std::vector<Inertia> inertias(model.bodies.size());
    for (BodyIndex i = robot.firstBody + 1; i < robot.firstBody + robot.bodyCount; ++i) {
        inertias[i] = {model.bodies[i].mass, model.bodies[i].inertia};
    }
    Forest forest;
    forest.find(model.joints, inertias);
    for (const Tree& tree : forest.trees()) {
        if (!tree.floats()) tree_.append(tree);
    }
    require(!robot.joints.empty(), "the robot has no joints");
    for (const int joint : robot.joints) {
        const auto link = std::ranges::find(tree_.links, joint, &TreeLink::joint);
        require(link != tree_.links.end() && link->dofCount == 1,
                "the robot's joints must be hinges and sliders in a tree that starts at its root");
        links_.push_back(static_cast<int>(link - tree_.links.begin()));
        dofs_.push_back(link->firstDof);
    }
    dynamics_.bind(tree_, model.joints, poses);
    dynamics_.place();
}

void RobotDynamics::setPositions(std::span<const double> positions) {
    for (int i = 0; i < sizeOf(links_); ++i) dynamics_.setPosition(links_[i], positions[i]);
    dynamics_.place();
}

int RobotDynamics::linkOf(BodyIndex body) const {
    const auto link = std::ranges::find(tree_.links, body, &TreeLink::body);
    return link == tree_.links.end() ? -1 : static_cast<int>(link - tree_.links.begin());
}

Pose RobotDynamics::poseOf(BodyIndex body) const {
    const int link = linkOf(body);
    return link < 0 ? rootPose_ : dynamics_.poseOf(link);
}

Pose RobotDynamics::poseOf(const LinkFrame& frame) const {
    return model_.bodies[frame.body].originPose(poseOf(frame.body)) * frame.pose;
}

std::vector<double> RobotDynamics::inTreeOrder(std::span<const double> values) const {
    std::vector<double> ordered(tree_.dofCount);
    for (int i = 0; i < sizeOf(dofs_); ++i) ordered[dofs_[i]] = values[i];
    return ordered;
}

std::vector<Twist> RobotDynamics::jacobianOf(const LinkFrame& frame) const {
    std::vector<Twist> columns(dofs_.size()), twists(tree_.links.size());
    const int link = linkOf(frame.body);
    if (link < 0) return columns;
    const Vec3 arm = poseOf(frame).position - dynamics_.poseOf(link).position;
    std::vector<double> unit(tree_.dofCount);
    for (int i = 0; i < sizeOf(dofs_); ++i) {
        unit[dofs_[i]] = 1;
        dynamics_.twistsOf(unit, twists);
        unit[dofs_[i]] = 0;
        columns[i] = {pointVelocity(twists[link], arm), twists[link].angular};
    }
    return columns;
}

std::vector<double> RobotDynamics::efforts(std::span<const double> speeds,
                                           std::span<const double> accelerations) const {
    const std::size_t count = tree_.links.size();
    std::vector<Twist> velocities(count), curves(count), straight(count);
    const std::vector<double> ordered = inTreeOrder(speeds);
    dynamics_.velocitiesOf(ordered, velocities);
    dynamics_.curvesOf(ordered, velocities, curves);
    dynamics_.twistsOf(inTreeOrder(accelerations), straight);
    std::vector<Wrench> wrenches(count);
    for (int i = 0; i < sizeOf(wrenches); ++i) {
        wrenches[i] = dynamics_.inertialWrench(
            i, velocities[i],
            {straight[i].linear + curves[i].linear - model_.gravity, straight[i].angular + curves[i].angular});
    }
    std::vector<double> all(tree_.dofCount), result(dofs_.size());
    dynamics_.effortsOf(wrenches, all);
    for (int i = 0; i < sizeOf(result); ++i) {
        result[i] = all[dofs_[i]] + model_.joints[tree_.links[links_[i]].joint].armature * accelerations[i];
    }
    return result;
}

std::vector<double> RobotDynamics::gravityEfforts() const {
    const std::vector<double> zeros(dofs_.size());
    return efforts(zeros, zeros);
}

std::vector<double> RobotDynamics::massMatrix() {
    const int n = tree_.dofCount;
    std::vector<double> all(static_cast<std::size_t>(n) * n), result;
    dynamics_.massMatrix(all);
    for (const int row : dofs_) {
        for (const int column : dofs_) result.push_back(all[row * n + column]);
    }
    return result;
}

}  // namespace jostle
