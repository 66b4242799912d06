// The sums of StepFigures. Overlaps are found afresh from the poses, and never taken from the solver's gaps.
#include "engine/collision/shape_distance.h"
#include "engine/metrics/energy_formulas.h"
#include "gpu/kernels/box_tree.h"

namespace jostle::gpu {
namespace {

/// Adds a pair's forces to the body's load and, for its owner, to the tally. Returns whether it bore any.
JOSTLE_KERNEL bool tallyPair(const World& world, const StepEnds& ends, BodyIndex body, std::span<const Contact> points,
                             Wrench& load, ContactTally& tally) {
    if (noneOf(points, [](const Contact& contact) { return contact.meanForce != Vec3f{}; })) return false;
    const BodyIndex a = points[0].a, b = points[0].b;
    const Pose &poseA = ends.poses[a], &poseB = ends.poses[b];
    const Mat3 rotationA = toMatrix(poseA.orientation), rotationB = toMatrix(poseB.orientation);
    const bool owns = world.ownerOf(a, b) == body;
    std::optional<ShapeDistance> overlap;
    if (owns) overlap = distanceBetween(colliderOf(world, a, poseA), colliderOf(world, b, poseB), kTouchingGap);
    for (const Contact& contact : points) {
        const ContactGeometry at = locate(contact, poseA.position, rotationA, poseB.position, rotationB);
        const AppliedForce applied{a, b, 0.5 * (poseA.position + at.armA + poseB.position + at.armB), at.normal,
                                   cast<double>(contact.meanForce)};
        ends.addLoad(applied, body, load);
        if (!owns) continue;
        ends.addLoss(applied, overlap ? larger(-overlap->gap, 0.0) : 0, tally);
        ends.addKinematicPower(world.fixtures.bodies, applied, tally);
    }
    return true;
}

JOSTLE_KERNEL void tallyOverlap(const World& world, BodyPair pair, OverlapTally& tally) {
    const std::optional<ShapeDistance> distance =
        distanceBetween(world.collision.colliders[pair.a], world.collision.colliders[pair.b], kTouchingGap);
    if (!distance) return;
    const Vec3 velocity =
        relativeVelocity(world.problem.poses, world.problem.velocities, pair.a, pair.b, distance->position);
    tally += {0,      -distance->gap, 0, 1, static_cast<int>(violates(distance->gap, distance->normal, velocity)),
              pair.a, pair.b};
    if (distance->gap >= 0) return;
    const unsigned depth = bitsOf(static_cast<float>(-distance->gap));
    if (world.moves(pair.a)) raiseTo(world.measure.depthBits[pair.a], depth);
    if (world.moves(pair.b)) raiseTo(world.measure.depthBits[pair.b], depth);
}

JOSTLE_KERNEL void tallyBody(const World& world, BodyIndex index, FigureSums& sums) {
    const Problem& problem = world.problem;
    const Body& body = world.fixtures.bodies[index];
    sums.before = stockOf(body, world.startPoses[index], world.startVelocities[index], problem.gravity);
    sums.after = stockOf(body, problem.poses[index], problem.velocities[index], problem.gravity);
    if (world.loaded[index]) {
        sums.timingLoss =
            timingLoss(body.mass * problem.gravity, problem.poses[index].position - world.startPoses[index].position,
                       world.startVelocities[index].linear, problem.velocities[index].linear, problem.dt);
    }
    if (world.fixtures.traits[index].carrier) return;
    sums.overlaps.bodies = 1;
    sums.overlaps.depths = floatOf(world.measure.depthBits[index]);
}

}  // namespace

JOSTLE_PROGRAM void run<Program::TallyContacts>(const World& world, Team& team) {
    const Problem& problem = world.problem;
    const StepEnds ends{world.startPoses, world.startVelocities, problem.velocities, problem.dt};
    team.each(world.bodyCount(), [&](int body) {
        ContactTally tally;
        bool loaded = false;
        if (world.moves(body)) {
            Wrench load;
            const SolvedPairs solved(world, world.current, body);
            forPairsOf(solved.list, solved.place, [&](std::span<const Contact> points) {
                loaded |= tallyPair(world, ends, body, points, load, tally);
            });
            if (!world.fixtures.traits[body].jointed)
                ends.addBounces(world.fixtures.bodies[body], body, load, problem.gravity, tally);
        }
        world.loaded[body] = loaded;
        world.measure.tallies[body] = tally;
    });
    sumAll(team, world.measure.tallies, world.bodyCount());
    team.each(sizeOf(problem.joints), [&](int i) {
        const auto loaded = [&](BodyIndex body) { return body != kWorld && world.loaded[body]; };
        world.loadedJoints[i] = static_cast<char>(loaded(problem.joints[i].a) || loaded(problem.joints[i].b));
    });
    if (world.bodyCount() > 0) once(team, [&] { world.books->step.contacts = world.measure.tallies[0]; });
}

JOSTLE_PROGRAM void run<Program::MeasureBodies>(const World& world, Team& team) {
    const std::span<FigureSums> sums = world.measure.sums;
    const auto reachOf = [](BodyIndex /*body*/) { return kTouchingGap / 2; };
    team.each(world.bodyCount(), [&](int body) {
        world.collision.colliders[body] = colliderOf(world, body, world.problem.poses[body]);
        world.measure.depthBits[body] = 0;
    });
    fitTree(world, team, reachOf);
    team.each(world.bodyCount(), [&](int place) {
        FigureSums own;
        forNearPairs(world, place, reachOf, [&](BodyPair pair) { tallyOverlap(world, pair, own.overlaps); });
        sums[world.treeOrder[place]] = own;
    });
    team.each(world.bodyCount(), [&](int body) {
        if (world.moves(body)) tallyBody(world, body, sums[body]);
    });
    sumAll(team, sums, world.bodyCount());
    if (world.bodyCount() > 0) once(team, [&] { world.books->step.figures = sums[0]; });
}

}  // namespace jostle::gpu
