#pragma once

#include <span>
#include <vector>

#include "engine/model/robot.h"
#include "engine/tree/tree_dynamics.h"

namespace jostle {

/// A robot's kinematics and dynamics for a controller, with its root held still. Vectors have one entry for each of
/// Robot::joints, which must all be hinges and sliders. Couplings are ignored: each joint is a coordinate of its own.
class RobotDynamics {
public:
    /// Starts at `poses`, those of all the model's mass frames. The model must outlive it.
    /// Throws std::invalid_argument if the robot has no joints, or one that is not a hinge or a slider of a tree.
    RobotDynamics(const Model& model, const Robot& robot, std::span<const Pose> poses);
    ~RobotDynamics() = default;
    RobotDynamics(const RobotDynamics&) = delete;
    RobotDynamics& operator=(const RobotDynamics&) = delete;
    RobotDynamics(RobotDynamics&&) = delete;
    RobotDynamics& operator=(RobotDynamics&&) = delete;

    void setPositions(std::span<const double> positions);

    /// Of the mass frame of one of the robot's bodies, in the world.
    [[nodiscard]] Pose poseOf(BodyIndex body) const;
    [[nodiscard]] Pose poseOf(const LinkFrame& frame) const;

    /// For a unit speed of each joint: the velocity of the frame's origin, and its spin, in the world frame.
    [[nodiscard]] std::vector<Twist> jacobianOf(const LinkFrame& frame) const;

    /// What the motors must apply for this motion, under the model's gravity and without the joints' own springs and
    /// friction.
    [[nodiscard]] std::vector<double> efforts(std::span<const double> speeds,
                                              std::span<const double> accelerations) const;

    /// The same at rest.
    [[nodiscard]] std::vector<double> gravityEfforts() const;

    /// Row after row, armatures included.
    [[nodiscard]] std::vector<double> massMatrix();

private:
    [[nodiscard]] int linkOf(BodyIndex body) const;
    [[nodiscard]] std::vector<double> inTreeOrder(std::span<const double> values) const;

    const Model& model_;
    Pose rootPose_;
    Tree tree_;
    TreeDynamics dynamics_;
    std::vector<int> links_, dofs_;  ///< Of each of the robot's joints.
};

}  // namespace jostle
