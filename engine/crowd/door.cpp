#include "engine/crowd/door.h"

#include <algorithm>

#include "engine/crowd/crowd.h"
#include "engine/state.h"

namespace jostle::crowd {
namespace {

constexpr double kLeafSpeed = 0.25;  ///< [m/s]
constexpr double kMostThrust = 150;  ///< [N]
constexpr double kArrived = 1e-9;    ///< [m]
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
        const double y = state.poses[leaf].position.y, sign = y < 0 ? -1 : 1;
        const double toGo = leafAt(sign, model.crowd->settings.doorWidth).center.y - y;
        const bool waits = std::abs(toGo) < kArrived || (sign * toGo < 0 && sign * forceOn(leaf, state) > kMostThrust);
        state.velocities[leaf] = {{0, waits ? 0 : std::clamp(toGo / model.dt, -kLeafSpeed, kLeafSpeed), 0}, {}};
    }
}

}  // namespace jostle::crowd
