#include "engine/io/variation.h"

#include "engine/io/dice.h"

namespace jostle {

// Positions stay, because moving a body would open its joints or push it into its neighbours.
void varyBySeed(Model& model, int seed) {
    constexpr double kMassShare = 0.01, kNudge = 1e-3;
    if (seed == 0) return;
    std::vector<bool> jointed(model.bodies.size());
    for (const Joint& joint : model.joints) {
        for (const BodyIndex end : {joint.a, joint.b}) {
            if (end != kWorld) jointed[end] = true;
        }
    }
    Dice dice{static_cast<std::uint32_t>(seed)};
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        Body& body = model.bodies[i];
        if (!body.moves()) continue;
        const double factor = dice.between(1 - kMassShare, 1 + kMassShare);
        body.mass *= factor;
        body.inertia = factor * body.inertia;
        if (!jointed[i]) model.info[i].initialVelocity.linear += dice.inCube(kNudge);
    }
}

}  // namespace jostle
