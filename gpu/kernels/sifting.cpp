// From the staged contacts to the next step's list: travellers, near misses, lasting points and resistances.
#include "engine/collision/piece.h"
#include "gpu/kernels/box_tree.h"
#include "gpu/kernels/surfaces.h"

namespace jostle::gpu {
namespace {

/// While a contact is staged, this is its Contact::cluster if it would stop bodies that are about to miss each other.
constexpr int kNearMiss = 1;

/// `company` counts a brisk body's resting supports, and a resting one's neighbours that move.
JOSTLE_KERNEL void noteCompany(const World& world, const NearPair& pair) {
    const CollisionScratch& scratch = world.collision;
    const BodyIndex a = pair.bodies.a, b = pair.bodies.b;
    const bool loaded = isLoaded(pointsOf(scratch.staged, pair.points));
    for (int side = 0; side < 2; ++side) {
        const BodyIndex body = side == 0 ? a : b;
        Outlook& outlook = scratch.outlooks[body];
        const Outlook& other = scratch.outlooks[a + b - body];
        if (loaded && outlook.moves) poke(outlook.held, true);
        if (outlook.moves && other.moves && (!outlook.brisk || (loaded && !other.brisk)))
            addTo(scratch.company[body], 1);
    }
    const Outlook &first = scratch.outlooks[a], &second = scratch.outlooks[b];
    if (first.moves && second.moves && first.brisk && second.brisk) join(scratch.parties, a, b);
}

JOSTLE_KERNEL void findCrowds(const World& world, Team& team) {
    const CollisionScratch& scratch = world.collision;
    team.each(world.bodyCount(), [&](int body) {
        scratch.outlooks[body] = {0, world.moves(body), isBrisk(scratch.travel[body]),
                                  world.fixtures.traits[body].jointed};
        scratch.parties[body] = body;
        scratch.partySizes[body] = scratch.company[body] = 0;
    });
    team.each(world.books->counts.pairs, [&](int index) { noteCompany(world, scratch.pairs[index]); });
    team.each(world.bodyCount(), [&](int body) {
        if (!scratch.outlooks[body].brisk) return;
        int& size = scratch.partySizes[rootOf(scratch.parties, body)];
        if (peek(size) < kCrowd) addTo(size, scratch.company[body] > kMostSupports ? kCrowd : 1);
    });
    team.each(world.bodyCount(), [&](int body) {
        Outlook& outlook = scratch.outlooks[body];
        outlook.crowded = isCrowded(outlook, scratch.partySizes[rootOf(scratch.parties, body)], scratch.company[body]);
    });
}

JOSTLE_KERNEL void foresee(const World& world, const Prospect& prospect, const NearPair& pair) {
    const CollisionScratch& scratch = world.collision;
    const BodyIndex a = pair.bodies.a, b = pair.bodies.b;
    const std::span<Contact> points = pointsOf(scratch.staged, pair.points);
    const bool pieces = isComposite(prospect.colliders[a].shape) || isComposite(prospect.colliders[b].shape);
    const bool follows = (!points.empty() && needsFollowing(prospect, points, scratch.outlooks)) ||
                         (pieces && outruns(prospect.travel[a], prospect.travel[b]));
    bool strikes = false;
    for (Contact& contact : points) {
        const double depth = prospect.overshoot(contact);
        if (depth > kFlush && prospect.misses(contact, depth)) {
            contact.cluster = kNearMiss;
        } else {
            strikes |= depth > prospect.restMargin;
        }
    }
    for (int side = 0; side < 2; ++side) {
        const BodyIndex body = side == 0 ? a : b;
        if (!world.moves(body)) continue;
        if (strikes) poke(scratch.striking[body], true);
        if (follows && isAlone(scratch.outlooks[body], prospect.travel[body]))
            poke(scratch.outlooks[body].travels, true);
    }
}

/// A body that strikes something else in the same step keeps its near misses, as its path is then unknown.
JOSTLE_KERNEL void dropNearMisses(const World& world, NearPair& pair) {
    const CollisionScratch& scratch = world.collision;
    const BodyIndex a = pair.bodies.a, b = pair.bodies.b;
    if (scratch.outlooks[a].travels || scratch.outlooks[b].travels) {
        poke(world.memory[a].followed, true);
        poke(world.memory[b].followed, true);
    }
    if (scratch.striking[a] || scratch.striking[b]) return;
    const std::span<Contact> points = pointsOf(scratch.staged, pair.points);
    int kept = 0;
    for (int i = 0; i < sizeOf(points); ++i) {
        if (points[i].cluster == kNearMiss) continue;
        if (kept < i) points[kept] = points[i];
        ++kept;
    }
    pair.points.count = kept;
}

JOSTLE_KERNEL void storePair(const World& world, const SolvedPairs& solved, const NearPair& pair, int first) {
    const Run before = solved.find(pair.bodies);
    const std::span<const Contact> old = pointsOf(solved.list.contacts, before);
    const std::span<Contact> fresh = world.current.contacts.subspan(first, pair.points.count);
    bool same = fresh.size() <= old.size();  // Mostly the same features come in the same order.
    for (int i = 0; i < sizeOf(fresh); ++i) {
        Contact contact = world.collision.staged[pair.points.first + i];
        contact.cluster = 0;
        same = same && contact.feature == old[i].feature;
        if (same) {
            contact.point = old[i].point;
            contact.age = old[i].age;
        }
        fresh[i] = contact;
    }
    if (!same) matchPoints(world.fixtures.bodies, old, fresh);
    if (!world.fixtures.resists) return;
    const Surface surface = surfaceOf(world.fixtures, pair.bodies);
    world.current.resistances[first] = {pair.bodies.a,
                                        pair.bodies.b,
                                        first,
                                        pair.points.count,
                                        static_cast<float>(surface.rollingResistance),
                                        static_cast<float>(surface.spinningResistance),
                                        old.empty() ? Vec3f{} : solved.list.resistances[before.first].torque};
}

}  // namespace

JOSTLE_PROGRAM void run<Program::SiftContacts>(const World& world, Team& team) {
    const CollisionScratch& scratch = world.collision;
    team.each(world.bodyCount(), [&](int body) { world.memory[body].followed = scratch.striking[body] = false; });
    if (world.params.continuous) {
        const Prospect prospect = prospectOf(world);
        findCrowds(world, team);
        team.each(world.books->counts.pairs, [&](int index) { foresee(world, prospect, scratch.pairs[index]); });
        team.each(world.books->counts.pairs, [&](int index) { dropNearMisses(world, scratch.pairs[index]); });
    }
    team.each(world.bodyCount(), [&](int body) {
        int count = 0;
        for (const NearPair& pair : ownedPairsOf(world, body)) count += pair.points.count;
        world.sortables.tally[body] = count;
    });
}

JOSTLE_PROGRAM void run<Program::StoreContacts>(const World& world, Team& team) {
    const int count = world.sortables.offsets[world.bodyCount()];
    once(team, [&] { world.books->counts.contacts = count; });
    if (haltsFor(world, team, Halt::Collision, count, world.current.contacts.size())) return;
    team.each(world.bodyCount(), [&](int body) {
        int next = world.sortables.offsets[body];
        for (const NearPair& pair : ownedPairsOf(world, body)) {
            if (pair.points.count > 0) storePair(world, SolvedPairs(world, world.solved, body), pair, next);
            next += pair.points.count;
        }
    });
}

}  // namespace jostle::gpu
