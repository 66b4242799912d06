#include "engine/control/waking.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/control/pair_lists.h"

namespace jostle {
namespace {

/// Gathers islands, to wake them all in one pass over the bodies.
class Alarm {
public:
    Alarm(const Model& model, State& state) : model_(model), state_(state) {}

    void add(BodyIndex body) {
        if (!sleeps(model_, state_, body)) return;
        islands_.resize(state_.sleep.rest.size());
        islands_[state_.sleep.rest[body].island] = true;
    }

    /// False if there was nobody to wake.
    bool ring() {
        SleepState& sleep = state_.sleep;
        for (BodyIndex i = 0; i < sizeOf(islands_); ++i) {
            if (!sleeps(model_, state_, i) || !islands_[sleep.rest[i].island]) continue;
            sleep.asleep[i] = 0;
            sleep.rest[i] = {state_.poses[i]};
            sleep.someWoke = state_.contactsStale = true;
        }
        return !islands_.empty();
    }

private:
    const Model& model_;
    State& state_;
    std::vector<bool> islands_;
};

/// The contacts that are made next inherit these forces, so a stack goes on as if it had never slept.
void returnWarmStarts(const Model& model, State& state) {
    if (!std::exchange(state.sleep.someWoke, false)) return;
    const auto awake = [&](const auto& constraint) { return !holdsSleeper(model, state, constraint); };
    moveByPair(state.sleep.contacts, state.contacts, awake);
    moveByPair(state.sleep.resistances, state.resistances, awake);
}

/// Marks the kinematic bodies that stand still as asleep. True if one has started to move.
bool markStillBodies(const Model& model, State& state) {
    bool started = false;
    for (BodyIndex i = 0; i < sizeOf(model.bodies); ++i) {
        if (!model.bodies[i].kinematic) continue;
        const bool still = state.velocities[i].linear == Vec3{} && state.velocities[i].angular == Vec3{};
        started |= std::exchange(state.sleep.asleep[i], static_cast<char>(still)) != 0 && !still;
    }
    return started;
}

void wakeRiders(const Model& model, State& state) {
    Alarm alarm(model, state);
    const auto look = [&](const auto& constraint) {
        if (isDriven(model, state, constraint.a)) alarm.add(constraint.b);
        if (isDriven(model, state, constraint.b)) alarm.add(constraint.a);
    };
    std::ranges::for_each(state.sleep.contacts, look);
    std::ranges::for_each(model.joints, look);
    alarm.ring();
    state.contactsStale = true;  // It was not collided with the sleepers in its way.
}

}  // namespace

bool allAsleep(const Model& model, const State& state) {
    for (BodyIndex i = 0; i < sizeOf(state.sleep.asleep); ++i) {
        if (state.sleep.asleep[i] == 0 && !model.bodies[i].isStatic()) return false;
    }
    return !state.sleep.asleep.empty();
}

void wake(const Model& model, State& state, BodyIndex body) {
    Alarm alarm(model, state);
    alarm.add(body);
    alarm.ring();
    if (body != kWorld && body < sizeOf(state.sleep.rest)) state.sleep.rest[body].quietLooks = -1;
}

void wakeAll(const Model& model, State& state) {
    Alarm alarm(model, state);
    for (BodyIndex i = 0; i < sizeOf(state.sleep.rest); ++i) {
        alarm.add(i);
        state.sleep.rest[i].quietLooks = -1;
    }
    alarm.ring();
}

void wakeDriven(const Model& model, const Params& params, State& state) {
    SleepState& sleep = state.sleep;
    if (!params.sleeping) {
        wakeAll(model, state);
        returnWarmStarts(model, state);
        sleep = {};
        return;
    }
    sleep.asleep.resize(model.bodies.size());
    for (std::size_t i = sleep.rest.size(); i < model.bodies.size(); ++i) sleep.rest.push_back({state.poses[i]});
    if (state.grab) wake(model, state, state.grab->body);
    if (markStillBodies(model, state)) wakeRiders(model, state);
    returnWarmStarts(model, state);
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        if (holdsSleeper(model, state, model.joints[i])) state.joints[i].motorWork = state.joints[i].loss = 0;
    }
}

bool wakeTouched(const Model& model, State& state) {
    if (state.sleep.asleep.empty()) return false;
    Alarm alarm(model, state);
    for (const Contact& contact : state.contacts) {
        alarm.add(contact.a);
        alarm.add(contact.b);
    }
    if (!alarm.ring()) return false;
    returnWarmStarts(model, state);
    return true;
}

}  // namespace jostle
