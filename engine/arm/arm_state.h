#pragma once

#include <optional>
#include <string_view>

#include "engine/arm/arm_command.h"
#include "engine/model/body_index.h"

namespace jostle {

/// One number for each of Robot::joints.
using JointValues = std::vector<double>;

/// A uniform cubic B-spline through the joints' positions, which starts and ends at rest.
struct Trajectory {
    std::vector<JointValues> points;
    double interval = 0;  ///< Between two knots [s].
};

enum class TaskStage : std::uint8_t { Deciding, Reaching, Gripping, Carrying, Releasing, Parking };

struct TaskState {
    TaskStage stage = TaskStage::Deciding;
    int transfer = 0;    ///< Its place in Arm::task.
    double elapsed = 0;  ///< In this stage [s].
    double pause = 0;    ///< Before it may plan again [s].
    int attempts = 0;    ///< Plans that failed for this transfer.
    int passedOver = 0;  ///< Transfers in a row that it could not do, or that needed no doing.
    std::uint64_t seed = 0;

    Trajectory trajectory;
    double time = 0;       ///< Along it [s].
    double rate = 1;       ///< Of that time.
    bool braking = false;  ///< The plan no longer holds.

    std::optional<Pose> found;  ///< Where the object lay when the arm set out for it.
    Vec3 inHand;                ///< Its centre in the tool frame, as the carry began.
    std::optional<Vec3> bound;  ///< Where its centre is to come to rest.
    bool puttingBack = false;   ///< It found no way to the object's place.
    double lostFor = 0;         ///< [s]
};

struct ArmState {
    /// The parts that its mode does not read follow what the arm does, so a change of mode alone moves nothing.
    ArmCommand command;
    JointValues positions, speeds;  ///< Where the controller now wants the joints.

    bool targetInReach = true;
    int targetTries = 0;      ///< At solving for the present target.
    double targetRested = 0;  ///< Since it last changed [s].

    BodyIndex held = kWorld;  ///< What both fingers press on, if anything.
    double loadShare = 0;     ///< Of its weight, which the controller takes on gradually.

    TaskState task;
    std::string_view phase;  ///< Of the task, for display.
    int cycles = 0;          ///< Objects that it set down, and that stayed where they were meant to.
    int drops = 0;           ///< Those that it lost on the way, or that did not stay.
};

}  // namespace jostle
