#include "engine/solver/slip.h"

#include <algorithm>

#include "engine/solver/sweep/cluster_formulas.h"
#include "engine/solver/sweep/link_formulas.h"
#include "engine/solver/trees/tree_contacts.h"

namespace jostle {
namespace {

/// A slip has begun above the first speed, and is under way above the second [m/s].
constexpr double kLeastSlip = 2e-5, kSlipUnderWay = 1e-3;

/// A hand may hold a thing for minutes, so a slip on a tree begins at this share of that.
constexpr double kTreeSlipShare = 0.05;

/// Friction is at its limit from this share of it.
constexpr float kAtLimit = 0.999F;

/// In a larger island, disturbing the first guess costs more than a lopsided grip does.
constexpr int kMostContactsEvened = 64;
constexpr float kEveningShare = 0.2F;
constexpr float kTouching = 1e-5F;  ///< [m]

bool atLimit(const Vec3f& impulse, float friction) {
    const float limit = kAtLimit * friction * impulse.x;
    return limit > 0 && square(impulse.y) + square(impulse.z) >= square(limit);
}

bool isSlip(const Vec3f& speeds, double scale) {
    return square(speeds.y) + square(speeds.z) > square(scale * kLeastSlip);
}

bool slips(const sweep::Arrays& arrays, const Layout::Link& link, double scale) {
    if (link.source.kind != LinkSource::Kind::TreeContact) return false;
    const sweep::Link& rows = arrays.links[link.place];
    const Vec3f impulse =
        sweep::loadRows<3>(sweep::ScalarLanes{link.place % sweep::kLanes}, arrays.linkImpulses(link.place));
    return atLimit(impulse, rows.friction) && isSlip(sweep::linkSpeeds(arrays, rows), kTreeSlipShare * scale);
}

bool slips(const sweep::Arrays& arrays, const Layout::Cluster& cluster, double scale) {
    const sweep::ScalarLanes access{cluster.lane};
    const sweep::Batch& batch = arrays.batches[cluster.batch];
    for (int s = batch.firstSlot; s < batch.firstSlot + cluster.size; ++s) {
        const sweep::Slot& slot = arrays.slots[s];
        const Vec3f impulse = sweep::loadRows<3>(access, arrays.slotImpulses(s));
        if (!atLimit(impulse, access.load(slot.friction))) continue;
        const sweep::Ends<float> ends{access.gather(arrays.velocities, batch.hub),
                                      access.gather(arrays.velocities, slot.other), access.load(batch.hubScale),
                                      access.load(slot.otherScale)};
        if (isSlip(sweep::contactSpeeds<3>(access, slot, ends), scale)) return true;
    }
    return false;
}

bool wasSlipping(const SolveContext& context, const ContactRun& run, double h, double speed) {
    const Bodies& bodies = context.bodies;
    const bool onTree = bodies.problem.inTree(run.a) || bodies.problem.inTree(run.b);
    return std::ranges::any_of(bodies.problem.contacts.subspan(run.first, run.count), [&](const Contact& contact) {
        if (contact.force == Vec3f{} || contact.friction == 0) return false;
        const ContactGeometry at = bodies.locate(contact);
        const Vec3 velocity = onTree ? lastTravelVelocity(context, contact, at, h)
                                     : pointVelocity(bodies.velocityBefore(run.b, h), at.armB) -
                                           pointVelocity(bodies.velocityBefore(run.a, h), at.armA);
        return squaredNorm(cross(at.normal, velocity)) > square(speed);
    });
}

std::span<const ContactRun> runsOf(const SweptIsland& island) {
    const int begin = island.layout.starts[island.member].run, end = island.layout.starts[island.member + 1].run;
    return std::span(island.layout.runs).subspan(begin, end - begin);
}

std::span<const Layout::Link> linksOf(const SweptIsland& island) {
    const int begin = island.layout.starts[island.member].link, end = island.layout.starts[island.member + 1].link;
    return std::span(island.layout.links).subspan(begin, end - begin);
}

/// Calls visit(run) for each pair of bodies that touch, those of trees included.
template <class Visit>
void forEachPair(const SweptIsland& island, const Visit& visit) {
    std::ranges::for_each(runsOf(island), visit);
    for (const auto& [source, color, place] : linksOf(island)) {
        if (source.kind == LinkSource::Kind::TreeContact && source.part > 0)
            visit({source.a, source.b, source.index, source.part});
    }
}

}  // namespace

bool slips(const SweptIsland& island) {
    const int begin = island.layout.starts[island.member].cluster,
              end = island.layout.starts[island.member + 1].cluster;
    const auto slipsIn = [&](const auto& constraint) { return slips(island.arrays, constraint, island.effort.scale); };
    return std::ranges::any_of(std::span(island.layout.clusters).subspan(begin, end - begin), slipsIn) ||
           std::ranges::any_of(linksOf(island), slipsIn);
}

bool wasSlipping(const SweptIsland& island, double h) {
    bool any = false;
    forEachPair(island,
                [&](const ContactRun& run) { any = any || wasSlipping(island.context, run, h, kSlipUnderWay); });
    return any;
}

void evenOutTreeContacts(const SweptIsland& island, std::span<Vec3> impulses) {
    const std::span<const Layout::Link> links = linksOf(island);
    for (std::size_t i = 0; i < links.size(); ++i) {
        const LinkSource& source = links[i].source;
        if (source.kind != LinkSource::Kind::TreeContact || source.part == 0) continue;
        const std::span<Vec3> pair = impulses.last(links.size()).subspan(i, source.part);
        const std::span<const Contact> contacts = island.context.problem().contacts.subspan(source.index, source.part);
        const auto touches = [&](int k) { return pair[k].x > 0 || contacts[k].gap < kTouching; };
        double load = 0, count = 0;
        for (int k = 0; k < source.part; ++k) {
            load += pair[k].x;
            count += touches(k) ? 1 : 0;
        }
        for (int k = 0; k < source.part; ++k) pair[k] = {touches(k) ? load / count : 0, 0, 0};
    }
}

void evenOutSlidingLoads(const SweptIsland& island, double h) {
    // One pair of bodies cannot pinch.
    if (island.effort.contacts > kMostContactsEvened || (runsOf(island).size() < 2 && !island.effort.hasTree)) return;
    const Bodies& bodies = island.context.bodies;
    forEachPair(island, [&](const ContactRun& run) {
        if (run.count < 2 || !wasSlipping(island.context, run, h, island.effort.scale * kSlipUnderWay)) return;
        const std::span<Contact> contacts = bodies.problem.contacts.subspan(run.first, run.count);
        const auto touches = [](const Contact& contact) { return contact.force != Vec3f{} || contact.gap < kTouching; };
        Vec3f sum;
        for (const Contact& contact : contacts) sum += contact.force;
        const Vec3f mean = sum / static_cast<float>(std::ranges::count_if(contacts, touches));
        for (Contact& contact : contacts) {
            if (touches(contact)) contact.force += kEveningShare * (mean - contact.force);
        }
    });
}

}  // namespace jostle
