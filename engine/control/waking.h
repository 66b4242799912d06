// Waking. The solver never meets a sleeper: any contact with one, however wide its gap, wakes its island first.
#pragma once

#include "engine/model/params.h"
#include "engine/state.h"

namespace jostle {

/// False for a static or kinematic body, and for kWorld.
inline bool sleeps(const Model& model, const State& state, BodyIndex body) {
    return body != kWorld && body < std::ssize(state.sleep.asleep) && state.sleep.asleep[body] != 0 &&
           model.bodies[body].moves();
}

/// Of a contact, a resistance or a joint.
template <class Constraint>
bool holdsSleeper(const Model& model, const State& state, const Constraint& constraint) {
    return sleeps(model, state, constraint.a) || sleeps(model, state, constraint.b);
}

/// Whether it is a kinematic body that moves in this step. Only while sleeping is on.
inline bool isDriven(const Model& model, const State& state, BodyIndex body) {
    return body != kWorld && model.bodies[body].kinematic && state.sleep.asleep[body] == 0;
}

/// Whether sleeping is on and has left nothing to simulate.
bool allAsleep(const Model& model, const State& state);

/// These wake whole islands, and start their wait for sleep afresh. `body` may be any, or kWorld.
void wake(const Model& model, State& state, BodyIndex body);
void wakeAll(const Model& model, State& state);

/// Begins a step, once the kinematic bodies have their velocities for it. Wakes what the hand holds, and what rests on
/// or hangs from a kinematic body that starts to move.
void wakeDriven(const Model& model, const Params& params, State& state);

/// Wakes the sleepers in State::contacts. If there were any, it marks the contacts as stale and returns true.
bool wakeTouched(const Model& model, State& state);

}  // namespace jostle
