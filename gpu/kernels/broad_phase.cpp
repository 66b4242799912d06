#include "gpu/kernels/box_tree.h"

namespace jostle::gpu {
namespace {

/// An integer that rises with the number. Taken twice, it gives the number's bits back.
JOSTLE_KERNEL int rankOfBits(unsigned bits) { return static_cast<int>(bits >> 31U != 0 ? bits ^ 0x7fffffffU : bits); }

/// The cell's place along a Hilbert curve through a cube of 2^kCurveBits cells a side (Skilling 2004, "Programming the
/// Hilbert curve").
JOSTLE_KERNEL Key alongCurve(Vector3<unsigned> cell) {
    for (unsigned bit = 1U << (kCurveBits - 1); bit > 1; bit /= 2) {
        for (int k = 0; k < 3; ++k) {
            const bool mirrors = (cell[k] & bit) != 0;
            const unsigned change = (bit - 1) & (mirrors ? ~0U : cell.x ^ cell[k]);
            cell.x ^= change;
            if (!mirrors) cell[k] ^= change;
        }
    }
    Key gray = 0;
    for (int bit = kCurveBits - 1; bit >= 0; --bit) {
        for (int k = 0; k < 3; ++k) gray = 2 * gray + (cell[k] >> static_cast<unsigned>(bit) & 1U);
    }
    for (unsigned shift = 1; shift < 64; shift *= 2) gray ^= gray >> shift;
    return gray;
}

/// Static bodies come first, so that their large boxes spoil few of the tree's.
JOSTLE_KERNEL Key curveKeyOf(const World& world, BodyIndex body) {
    constexpr float kLastCell = (1U << kCurveBits) - 1;
    Vec3f low;
    float size = 1e-6F;
    for (int k = 0; k < 3; ++k) {
        low[k] = floatOf(rankOfBits(world.books->low[k]));
        size = larger(size, floatOf(rankOfBits(world.books->high[k])) - low[k]);
    }
    const Vec3f place = kLastCell / size * (cast<float>(world.problem.poses[body].position) - low);
    const Vec3f inside{clamped(place.x, 0.0F, kLastCell), clamped(place.y, 0.0F, kLastCell),
                       clamped(place.z, 0.0F, kLastCell)};
    return static_cast<Key>(world.moves(body)) << (3U * kCurveBits) | alongCurve(cast<unsigned>(inside));
}

}  // namespace

JOSTLE_PROGRAM void run<Program::KeyBodies>(const World& world, Team& team) {
    Books& books = *world.books;
    const CollisionScratch& scratch = world.collision;
    const auto setTravel = [&](BodyIndex body, const Twist& velocity) {
        scratch.travel[body] = travelOf(world.fixtures.bodies[body], scratch.colliders[body],
                                        world.params.continuous ? velocity : Twist{}, world.problem.dt);
    };
    once(team, [&] {
        books.kicked = 0;
        for (int k = 0; k < 3; ++k) {
            books.low[k] = rankOfBits(bitsOf(1e30F));
            books.high[k] = rankOfBits(bitsOf(-1e30F));
        }
    });
    team.each(world.bodyCount(), [&](int body) {
        const Pose& pose = world.problem.poses[body];
        scratch.colliders[body] = colliderOf(world, body, pose);
        setTravel(body, world.problem.velocities[body]);
        for (int k = 0; k < 3 && world.moves(body); ++k) {
            const int rank = rankOfBits(bitsOf(static_cast<float>(pose.position[k])));
            lowerTo(books.low[k], rank);
            raiseTo(books.high[k], rank);
        }
    });
    team.each(sizeOf(world.nudges), [&](int i) {
        if (world.nudges[i].onPath) setTravel(world.nudges[i].body, world.nudges[i].coming);
    });
    team.each(world.bodyCount(), [&](int body) {
        world.sortables.keys[body] = curveKeyOf(world, body);
        world.sortables.items[body] = body;
    });
}

JOSTLE_PROGRAM void run<Program::CountPairs>(const World& world, Team& team) {
    if (isIdleRound(world)) return;
    const Prospect prospect = prospectOf(world);
    const auto reachOf = [&](BodyIndex body) { return prospect.reachOf(body); };
    team.each(world.bodyCount(), [&](int place) { world.treeOrder[place] = world.sortables.sortedItems[place]; });
    fitTree(world, team, reachOf);
    team.each(world.bodyCount(), [&](int place) {
        int count = 0;
        forNearPairs(world, place, reachOf, [&](BodyPair /*pair*/) { ++count; });
        world.sortables.tally[world.treeOrder[place]] = count;
    });
}

JOSTLE_PROGRAM void run<Program::ListPairs>(const World& world, Team& team) {
    if (isIdleRound(world)) return;
    const CollisionScratch& scratch = world.collision;
    const std::span<const int> starts = world.sortables.offsets;
    const int count = starts[world.bodyCount()];
    once(team, [&] {
        Counts& counts = world.books->counts;
        counts.pairs = scratch.pairStarts[world.bodyCount()] = count;
        counts.staged = counts.patches = 0;
    });
    if (haltsFor(world, team, Halt::Collision, count, scratch.pairs.size())) return;
    const Prospect prospect = prospectOf(world);
    team.each(world.bodyCount(), [&](int place) {
        const BodyIndex body = world.treeOrder[place];
        int next = scratch.pairStarts[body] = starts[body];
        forNearPairs(
            world, place, [&](BodyIndex other) { return prospect.reachOf(other); },
            [&](BodyPair pair) { scratch.pairs[next++] = {pair, {}}; });
        sortBy(scratch.pairs.subspan(starts[body], next - starts[body]),
               [](const NearPair& a, const NearPair& b) { return isBefore(a.bodies, b.bodies); });
    });
}

}  // namespace jostle::gpu
