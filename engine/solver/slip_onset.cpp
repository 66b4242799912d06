#include "engine/solver/slip_onset.h"

#include <algorithm>

#include "engine/solver/sweep/cluster_formulas.h"

namespace jostle {
namespace {

/// A slip has begun above the first speed, and is under way above the second [m/s].
constexpr double kLeastSlip = 2e-5, kSlipUnderWay = 1e-3;

/// Friction is at its limit from this share of it.
constexpr float kAtLimit = 0.999F;

bool slips(const sweep::Arrays& arrays, const Layout::Cluster& cluster, double scale) {
    const sweep::ScalarLanes access{cluster.lane};
    const sweep::Batch& batch = arrays.batches[cluster.batch];
    for (int s = batch.firstSlot; s < batch.firstSlot + cluster.size; ++s) {
        const sweep::Slot& slot = arrays.slots[s];
        const Vec3f impulse = sweep::loadRows<3>(access, arrays.slotImpulses(s));
        const float limit = kAtLimit * access.load(slot.friction) * impulse.x;
        if (!(limit > 0) || square(impulse.y) + square(impulse.z) < square(limit)) continue;
        const sweep::Ends<float> ends{access.gather(arrays.velocities, batch.hub),
                                      access.gather(arrays.velocities, slot.other), access.load(batch.hubScale),
                                      access.load(slot.otherScale)};
        const Vec3f speeds = sweep::contactSpeeds<3>(access, slot, ends);
        if (square(speeds.y) + square(speeds.z) > square(scale * kLeastSlip)) return true;
    }
    return false;
}

bool wasSlipping(const Bodies& bodies, const ContactRun& run, double h) {
    const Problem& problem = bodies.problem;
    return std::ranges::any_of(problem.contacts.subspan(run.first, run.count), [&](const Contact& contact) {
        if (contact.force == Vec3f{} || contact.friction == 0) return false;
        const ContactGeometry at = bodies.locate(contact);
        const Vec3 velocity = pointVelocity(bodies.velocityBefore(run.b, h), at.armB) -
                              pointVelocity(bodies.velocityBefore(run.a, h), at.armA);
        return squaredNorm(cross(at.normal, velocity)) > square(kSlipUnderWay);
    });
}

}  // namespace

bool slips(const SweptIsland& island) {
    const int begin = island.layout.starts[island.member].cluster,
              end = island.layout.starts[island.member + 1].cluster;
    return std::ranges::any_of(
        std::span(island.layout.clusters).subspan(begin, end - begin),
        [&](const Layout::Cluster& cluster) { return slips(island.arrays, cluster, island.effort.scale); });
}

bool wasSlipping(const SweptIsland& island, double h) {
    const int begin = island.layout.starts[island.member].run, end = island.layout.starts[island.member + 1].run;
    return std::ranges::any_of(std::span(island.layout.runs).subspan(begin, end - begin),
                               [&](const ContactRun& run) { return wasSlipping(island.context.bodies, run, h); });
}

}  // namespace jostle
