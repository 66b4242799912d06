// Being slow is not being at rest. So speed only rules sleep out, and the verdict comes from how far an island has
// moved between the last few looks at it.
#include "engine/control/sleep_watch.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/control/pair_lists.h"
#include "engine/control/waking.h"
#include "engine/crowd/crowd.h"

namespace jostle {
namespace {

constexpr int kLooksPerSleepTime = 4;

// Shares of the sleep speed. A body may shiver at that speed, but its headway must be under the first. Under the second
// a steady creep is the solver's error. Under the third, any motion is single precision's noise.
constexpr double kHeadwayShare = 0.1, kCreepShare = 1e-3, kNoiseShare = 2e-5;

/// Motion is dying down if each move is under the first share of the one before, and gathering if over the second.
constexpr double kDying = 0.9, kGathering = 1.05;

constexpr double kRounding = 1e-12;  ///< [m]

/// No point of the body is farther from its centre of mass [m].
double reachOf(const Body& body) { return boundingRadius(body.shape) + norm(body.frame.position); }

bool isAwake(const Model& model, const State& state, BodyIndex body) {
    return body != kWorld && model.bodies[body].moves() && state.sleep.asleep[body] == 0;
}

bool keepsTurning(const Joint& joint) {
    const Motor& motor = joint.drive.motor;
    return motor.mode == MotorMode::Velocity && motor.target != Vec3{} && motor.maxEffort > 0;
}

void watchSpeed(const Body& body, const Twist& velocity, double sleepSpeed, Rest& rest) {
    if (norm(velocity.linear) + norm(velocity.angular) * reachOf(body) > sleepSpeed) rest.quietLooks = -1;
}

void look(const Body& body, const Pose& pose, double mostMove, Rest& rest) {
    const double chord = 2 * norm((pose.orientation * conjugate(rest.seen.orientation)).v);
    const double move = norm(pose.position - rest.seen.position) + chord * reachOf(body);
    rest.seen = pose;
    rest.moves = {rest.moves[1], rest.moves[2], static_cast<float>(move)};
    rest.quietLooks = move <= mostMove ? std::min(rest.quietLooks + 1, kLooksPerSleepTime) : 0;
}

/// The sleepers keep the contacts as they were solved, which also tell their forces to those who watch.
void setContactsAside(const Model& model, State& state, std::vector<Contact>& solved) {
    const auto dormant = [&](const auto& constraint) { return holdsSleeper(model, state, constraint); };
    moveByPair(solved, state.sleep.contacts, dormant);
    moveByPair(state.resistances, state.sleep.resistances, dormant);
    std::erase_if(state.contacts, [&](const Contact& contact) {
        return !isAwake(model, state, contact.a) && !isAwake(model, state, contact.b) &&
               !isDriven(model, state, contact.a) && !isDriven(model, state, contact.b);
    });
}

}  // namespace

bool SleepWatch::Island::atRest(double atSleepSpeed) const {
    const auto [oldest, older, latest] = moves;
    if (restless) return false;
    if (!held) return std::max(older, latest) <= kRounding;  // It would drift for ever, however slowly.
    if (latest <= kNoiseShare * atSleepSpeed) return true;
    if (latest <= kCreepShare * atSleepSpeed) return latest <= kGathering * older;
    return latest <= kDying * older && older <= kDying * oldest;
}

/// The contacts before and after the step both count: a support that has just gone must not leave a sleeper in the air.
void SleepWatch::survey(const Model& model, const State& state, std::span<const Contact> solved) {
    const auto forConstraints = [&](const auto& visit) {
        for (const Contact& contact : solved) visit(contact.a, contact.b, contact.meanForce != Vec3f{}, false);
        for (const Contact& contact : state.contacts) visit(contact.a, contact.b, false, false);
        for (int i = 0; i < sizeOf(model.joints); ++i) {
            const Joint& joint = model.joints[i];
            visit(joint.a, joint.b, true, keepsTurning(joint) || state.joints[i].command.given);
        }
        if (!model.crowd) return;
        for (const Person& person : model.crowd->people) visit(person.body, kWorld, false, true);
    };
    sets_.reset(sizeOf(model.bodies));
    forConstraints([&](BodyIndex a, BodyIndex b, bool /*holds*/, bool /*drives*/) {
        if (isAwake(model, state, a) && isAwake(model, state, b)) sets_.join(a, b);
    });
    islands_.assign(model.bodies.size(), {});
    forConstraints([&](BodyIndex a, BodyIndex b, bool holds, bool drives) {
        if (!isAwake(model, state, a)) std::swap(a, b);
        if (!isAwake(model, state, a)) return;
        Island& island = islands_[sets_.rootOf(a)];
        island.held |= holds && !isAwake(model, state, b);
        island.restless |= drives || isDriven(model, state, b) || sleeps(model, state, b);
    });
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (!isAwake(model, state, i)) continue;
        const Rest& rest = state.sleep.rest[i];
        Island& island = islands_[sets_.rootOf(i)];
        island.restless |= rest.quietLooks < kLooksPerSleepTime;
        for (int k = 0; k < sizeOf(rest.moves); ++k) island.moves[k] = std::max(island.moves[k], rest.moves[k]);
    }
}

bool SleepWatch::update(const Model& model, const Params& params, State& state, std::vector<Contact>& solved,
                        StepReport& report) {
    SleepState& sleep = state.sleep;
    const double interval = std::clamp(std::ceil(params.sleepTime / (kLooksPerSleepTime * model.dt)), 1.0, 1e15);
    const double atSleepSpeed = params.sleepSpeed * interval * model.dt;
    const bool looks = state.steps % static_cast<std::int64_t>(interval) == 0;
    bool anyReady = false;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        report.sleepingBodies += static_cast<int>(sleeps(model, state, i));
        if (!isAwake(model, state, i)) continue;
        watchSpeed(model.bodies[i], state.velocities[i], params.sleepSpeed, sleep.rest[i]);
        if (looks) look(model.bodies[i], state.poses[i], kHeadwayShare * atSleepSpeed, sleep.rest[i]);
        anyReady |= sleep.rest[i].quietLooks == kLooksPerSleepTime;
    }
    if (!looks || !anyReady) return false;

    survey(model, state, solved);
    const int before = report.sleepingBodies;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (!isAwake(model, state, i) || !islands_[sets_.rootOf(i)].atRest(atSleepSpeed)) continue;
        sleep.asleep[i] = 1;
        sleep.rest[i].island = sets_.rootOf(i);
        report.sleepLoss += kineticEnergy(model.bodies[i], state.poses[i], std::exchange(state.velocities[i], {}));
        ++report.sleepingBodies;
    }
    if (report.sleepingBodies == before) return false;
    setContactsAside(model, state, solved);
    return true;
}

}  // namespace jostle
