#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/arm/arm_state.h"
#include "engine/crowd/crowd_state.h"
#include "engine/learn/bounce_memory.h"
#include "engine/learn/online_prior.h"
#include "engine/model/edit.h"
#include "engine/rod/world/rod_state.h"
#include "engine/solver/problem.h"
#include "engine/step_figures.h"

namespace jostle {

/// The key by which lists of contacts and of resistances are sorted.
inline constexpr auto bodiesOf = [](const auto& constraint) { return std::pair(constraint.a, constraint.b); };

/// How near a body is to sleep. It is looked at a few times in each Params::sleepTime.
struct Rest {
    Pose seen;                     ///< At the last look.
    std::array<float, 3> moves{};  ///< Of its farthest point between the last four looks, the latest last [m].
    int quietLooks = -1;           ///< Whole intervals for which it has been slow; -1 if the present one is spoilt.
    BodyIndex island = 0;          ///< Those that fell asleep together share it.
};

/// All empty while sleeping is off.
struct SleepState {
    std::vector<char> asleep;  ///< By body. A kinematic body that stands still counts too.
    std::vector<Rest> rest;    ///< By body.

    /// Those of the sleepers, with their warm starts, out of the way of every step.
    std::vector<Contact> contacts;
    std::vector<Resistance> resistances;
    bool someWoke = false;  ///< Those lists hold entries of bodies that are awake again.
};

/// All that the next step reads beside the Model and the parameters. A copy of it goes on bit for bit.
struct State {
    std::int64_t steps = 0;

    /// Time is counted from the last change of dt, so that it does not gather rounding errors.
    std::int64_t epochStep = 0;
    double epochTime = 0;

    std::vector<Pose> poses;
    std::vector<Twist> velocities;
    std::vector<NodeMemory> memory;

    std::vector<Contact> contacts;        ///< For the next step, with their warm starts.
    std::vector<Resistance> resistances;  ///< Those that go with them.
    bool contactsStale = true;            ///< The world has changed since they were made.
    std::vector<Pose> restingPlaces;      ///< By body, or empty; see ContactFinder::find().
    std::vector<JointState> joints;

    std::vector<double> pathStarts;  ///< For each of Model::paths, the time at which its body was added [s].
    SleepState sleep;
    std::optional<Grab> grab;
    std::vector<ArmState> arms;
    CrowdState crowd;
    OnlinePrior prior;
    std::vector<BounceMemory> bounces;
    RodState rods;

    [[nodiscard]] double timeAt(std::int64_t step, double dt) const {
        return epochTime + static_cast<double>(step - epochStep) * dt;
    }
};

/// What the last step began with and solved, for those who watch. No later step reads it.
struct LastStep {
    std::vector<Pose> startPoses;
    std::vector<Twist> startVelocities;
    std::vector<Twist> accelerations;        ///< Means over the step; empty without joints.
    std::vector<Contact> contacts;           ///< Without the sleepers'.
    std::vector<ContactOutcome> outcomes{};  ///< One for each of those.
    SolveDetails solve{};
    std::vector<JointState> startJoints{};
    std::vector<Lesson> lessons{};
    RodMotion startRods{};
    std::optional<StepFigures> figures{};

    void forgetSolve() {
        contacts.clear();
        outcomes.clear();
        solve = {};
        lessons.clear();
    }
};

}  // namespace jostle
