#include "engine/collision/convex_meeting.h"
#include "engine/collision/reduction.h"
#include "engine/collision/stands.h"
#include "engine/collision/touches.h"
#include "gpu/kernels/box_tree.h"
#include "gpu/kernels/surfaces.h"

namespace jostle::gpu {
namespace {

/// A key holds a point's pair and its place in that.
constexpr unsigned kPointBits = 5;
static_assert(1 << kPointBits >= kMostTouches);

JOSTLE_KERNEL std::span<const Contact> oldPointsOf(const World& world, BodyPair pair) {
    const SolvedPairs solved(world, world.solved, world.ownerOf(pair.a, pair.b));
    return pointsOf(solved.list.contacts, solved.find(pair));
}

/// Gives the pair new room among the staged contacts. It is empty if they are full.
JOSTLE_KERNEL std::span<Contact> stage(const World& world, NearPair& pair, int count) {
    const int first = takePlaces(world.books->counts.staged, count);
    pair.points = first <= sizeOf(world.collision.staged) - count ? Run{first, count} : Run{};
    return pointsOf(world.collision.staged, pair.points);
}

JOSTLE_KERNEL bool hasPieces(const World& world, BodyPair pair) {
    return world.fixtures.composites && (isComposite(world.collision.colliders[pair.a].shape) ||
                                         isComposite(world.collision.colliders[pair.b].shape));
}

/// With footings `elsewhere`, the pair keeps the points that it has unless some lay on a seam.
JOSTLE_KERNEL void collidePiecewise(const World& world, std::span<std::byte> memory, const Footings* elsewhere,
                                    NearPair& pair) {
    const Prospect prospect = prospectOf(world);
    const GroundedPair sides(prospect.bodies, pair.bodies);
    const std::span<const Contact> old = oldPointsOf(world, pair.bodies);
    TouchRoom room(memory);
    const bool mended = findTouches(prospect.touchQueryOf(sides, old, elsewhere), room);
    raiseTo(world.books->counts.patches, room.patchesWanted);
    if (elsewhere != nullptr && !mended) return;
    const std::span<Contact> fresh = stage(world, pair, room.touches.size());
    const Surface surface = surfaceOf(world.fixtures, pair.bodies);
    for (int i = 0; i < sizeOf(fresh); ++i) fresh[i] = prospect.contactOf(sides, room.touches[i], surface);
    makeFeaturesUnique(fresh);
    inheritForces(prospect.bodies, old, fresh);
}

JOSTLE_KERNEL void mendSeamsUnder(const World& world, std::span<std::byte> memory, BodyIndex body) {
    const std::span<NearPair> pairs = ownedPairsOf(world, body);
    const auto standAt = [&](int i) -> std::span<const Contact> {
        const bool ground = !world.moves(pairs[i].bodies.a + pairs[i].bodies.b - body);
        return pointsOf(world.collision.staged, ground ? pairs[i].points : Run{});
    };
    int stands = 0;
    for (int i = 0; i < sizeOf(pairs); ++i) stands += static_cast<int>(!standAt(i).empty());
    if (stands < 2) return;
    forHiddenStands(prospectOf(world), body, sizeOf(pairs), standAt,
                    [&](int i, const Footings& footings) { collidePiecewise(world, memory, &footings, pairs[i]); });
}

/// Calls work(room, i) for each i below `count`. There are fewer rooms than a card has threads.
template <class Work>
JOSTLE_KERNEL void eachWithRoom(const World& world, Team& team, int count, const Work& work) {
    const CollisionScratch& scratch = world.collision;
    const std::size_t bytes = scratch.rooms.size() / scratch.workers;
    team.each(smaller(count, scratch.workers), [&](int worker) {
        for (int i = worker; i < count; i += scratch.workers) work(scratch.rooms.subspan(worker * bytes, bytes), i);
    });
}

/// Lengthens the travel of the bodies that a blow or a deep overlap will move much farther than they meant to go.
JOSTLE_KERNEL void kickStruckBodies(const World& world, Team& team) {
    const CollisionScratch& scratch = world.collision;
    const Prospect prospect = prospectOf(world);
    team.each(world.bodyCount(), [&](int body) { scratch.strongest[body] = 0; });
    team.each(world.books->counts.pairs, [&](int index) {
        const NearPair& pair = scratch.pairs[index];
        for (int k = 0; k < 2 * pair.points.count; ++k) {
            const BodyIndex body = k % 2 == 0 ? pair.bodies.a : pair.bodies.b;
            const auto length2 =
                static_cast<float>(squaredNorm(prospect.kickOn(body, scratch.staged[pair.points.first + k / 2])));
            if (length2 > 0)
                raiseTo(scratch.strongest[body], Key{bitsOf(length2)} << 33U | Key(index) << kPointBits | k / 2);
        }
    });
    team.each(world.bodyCount(), [&](int body) {
        if (scratch.strongest[body] == 0) return;
        const Key point = scratch.strongest[body] % (Key{1} << 33U);
        const int place =
            scratch.pairs[point >> kPointBits].points.first + static_cast<int>(point % (1U << kPointBits));
        scratch.kicks[body] = cast<float>(prospect.kickOn(body, scratch.staged[place]));
        raiseTo(world.books->kicked, 1);
    });
    team.each(world.bodyCount(), [&](int body) {
        if (scratch.strongest[body] != 0) kick(scratch.travel[body], cast<double>(scratch.kicks[body]));
    });
}

}  // namespace

JOSTLE_PROGRAM void run<Program::CollideConvex>(const World& world, Team& team) {
    if (isIdleRound(world)) return;
    const Prospect prospect = prospectOf(world);
    team.each(world.books->counts.pairs, [&](int index) {
        NearPair& pair = world.collision.pairs[index];
        if (hasPieces(world, pair.bodies)) return;
        const std::span<const Contact> old = oldPointsOf(world, pair.bodies);
        Manifold manifold;
        const ConvexMeeting meeting(prospect, pair.bodies, old, manifold);
        if (meeting.count() == 0) return;
        const std::span<Contact> fresh = stage(world, pair, meeting.count());
        const Surface surface = surfaceOf(world.fixtures, pair.bodies);
        for (int i = 0; i < sizeOf(fresh); ++i) {
            Contact contact;
            meeting.describe(i, surface, contact);
            fresh[i] = contact;
        }
        if (!old.empty()) inheritForces(prospect.bodies, old, fresh);
    });
}

JOSTLE_PROGRAM void run<Program::CollidePieces>(const World& world, Team& team) {
    if (isIdleRound(world)) return;
    const Counts& counts = world.books->counts;
    if (world.fixtures.composites) {
        eachWithRoom(world, team, counts.pairs, [&](std::span<std::byte> room, int index) {
            NearPair& pair = world.collision.pairs[index];
            if (hasPieces(world, pair.bodies)) collidePiecewise(world, room, nullptr, pair);
        });
    }
    if (world.fixtures.severalGrounds) {
        eachWithRoom(world, team, world.bodyCount(),
                     [&](std::span<std::byte> room, int body) { mendSeamsUnder(world, room, body); });
    }
    if (haltsFor(world, team, Halt::Collision, counts.staged, world.collision.staged.size()) ||
        haltsFor(world, team, Halt::Collision, counts.patches, 0)) {
        return;
    }
    if (world.round == 0 && world.params.continuous) kickStruckBodies(world, team);
}

}  // namespace jostle::gpu
