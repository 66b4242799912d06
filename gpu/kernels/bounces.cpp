// Bounces, in rounds. In each, a pair strikes if it is the first to do so for both of its moving bodies.
#include "engine/solver/strike.h"
#include "gpu/kernels/substep.h"

namespace jostle::gpu {
namespace {

/// What is left after so many is solved as inelastic contact.
constexpr int kMostBounceRounds = 64;

constexpr int kMostStrikePoints = 16;
constexpr Key kNoBounce = ~Key{0};

/// A pair's first strike since its bodies' last; not before the end of the substep if there is none [s].
JOSTLE_KERNEL double nextStrikeOf(const World& world, const Bodies& bodies, const Pass& pass,
                                  std::span<const Contact> points) {
    const double now = larger(world.solve.struckAt[points[0].a], world.solve.struckAt[points[0].b]);
    double time = HUGE_VAL;
    for (const Contact& contact : points)
        time = smaller(time, strikeTime(bodies, contact, pass.h, now, pass.bounce.of(contact)));
    return time;
}

JOSTLE_KERNEL void scheduleStrikes(const World& world, BodyIndex owner, int round) {
    const ContactList& list = world.current;
    const Island& island = world.islandAt(owner);
    const Pass pass = passOf(world, island);
    for (int i = list.starts[owner]; i < list.starts[owner + 1]; ++i) {
        const std::span<const Contact> points = pointsOf(list.contacts, list.runs[i]);
        const BodyIndex a = points[0].a, b = points[0].b;
        if (world.ownerOf(a, b) != owner || !isBouncy(points[0]) || (!world.solve.lively[a] && !world.solve.lively[b]))
            continue;
        const double time = nextStrikeOf(world, bodiesIn(world, island), pass, points);
        if (!(time < pass.h)) continue;
        const Key key = Key{bitsOf(static_cast<float>(time))} << 32U | static_cast<unsigned>(i);
        if (world.moves(a)) lowerTo(world.solve.earliest[a], key);
        if (world.moves(b)) lowerTo(world.solve.earliest[b], key);
        raiseTo(world.books->unfinished, round);
    }
}

/// With the pair's own points go those of its bodies with whatever has no mass.
JOSTLE_KERNEL void strikeIfFirst(const World& world, BodyIndex owner) {
    const Key key = world.solve.earliest[owner];
    const ContactList& list = world.current;
    const auto run = static_cast<int>(key % (Key{1} << 32U));
    if (key == kNoBounce || run < list.starts[owner] || run >= list.starts[owner + 1]) return;
    const std::span<const Contact> struck = pointsOf(list.contacts, list.runs[run]);
    const std::array<BodyIndex, 2> moving = movingOf(world.problem, struck[0]);
    if (moving[1] != kWorld && world.solve.earliest[moving[1]] != key) return;

    const Island& island = world.islandAt(owner);
    const Bodies bodies = bodiesIn(world, island);
    const Pass pass = passOf(world, island);
    const double time = nextStrikeOf(world, bodies, pass, struck);
    Strike::Point room[kMostStrikePoints];
    Strike strike(bodies, nullptr, moving, pass.h, time, room);
    for (const Contact& contact : struck) strike.offer(contact);
    for (const BodyIndex body : moving) {
        if (body == kWorld) continue;
        world.solve.struckAt[body] = time;
        forPairsOf(list, body, [&](std::span<const Contact> points) {
            if (points.data() == struck.data() || world.moves(points[0].a + points[0].b - body)) return;
            for (const Contact& contact : points) strike.offer(contact);
        });
    }
    world.solve.stepSums[owner].impactLoss += strike.resolve();
}

}  // namespace

JOSTLE_PROGRAM void run<Program::Bounce>(const World& world, Team& team) {
    const SolveScratch& scratch = world.solve;
    team.each(world.bodyCount(), [&](int body) {
        if (body == 0) world.books->unfinished = 0;
        scratch.earliest[body] = kNoBounce;
        scratch.struckAt[body] = 0;
        scratch.lively[body] = world.moves(body);
    });
    for (int round = 1; round <= kMostBounceRounds; ++round) {
        team.each(world.bodyCount(), [&](int body) {
            if (takesPart(world, body)) scheduleStrikes(world, body, round);
        });
        if (world.books->unfinished != round) return;
        team.each(world.bodyCount(), [&](int body) { strikeIfFirst(world, body); });
        team.each(world.bodyCount(), [&](int body) {
            scratch.lively[body] = scratch.earliest[body] != kNoBounce;
            scratch.earliest[body] = kNoBounce;
        });
    }
}

}  // namespace jostle::gpu
