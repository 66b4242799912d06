#include "engine/crowd/door.h"

#include <algorithm>

#include "engine/crowd/crowd.h"
#include "engine/state.h"

namespace jostle::crowd {
namespace {

constexpr double kLeafHalfLength = (kWidestDoor - kNarrowestDoor) / 4 + 0.05;

/// Along y [N].
double forceOn(BodyIndex leaf, const State& state) {
    double force = 0;
    for (const Contact& contact : state.contacts) {
        if (contact.a == leaf || contact.b == leaf) force += contact.b == leaf ? contact.force.y : -contact.force.y;
    }
    return force;
}

}  // namespace

Obstacle leafAt(double sign, double width) {
    const double y = sign * (width / 2 + kLeafHalfThickness + kLeafHalfLength);
    return {Obstacle::Kind::Wall, {0, y, 0}, {0, kLeafHalfLength, 0}, kLeafHalfThickness};
}

void slideDoor(const Model& model, State& state) {
    for (const BodyIndex leaf : model.crowd->leaves) {
        const double y = state.poses[leaf].position.y, goal = leafAt(1, model.crowd->settings.doorWidth).center.y;
        state.velocities[leaf] = leafVelocity(y, goal, forceOn(leaf, state), model.dt);
    }
}

}  // namespace jostle::crowd
