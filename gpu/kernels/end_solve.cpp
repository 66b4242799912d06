// After the last substep: what the CPU solved comes back, and the step's books are closed.
#include "gpu/kernels/substep.h"

namespace jostle::gpu {
namespace {

/// Its debt is forgiven, as the sweeps alone have done for a step.
JOSTLE_KERNEL void rememberIsland(const World& world, BodyIndex body) {
    const Island& island = world.islandAt(body);
    StepBooks& books = world.books->step;
    const Params params = paramsOf(world, island);
    NodeMemory& memory = world.memory[body];
    memory = {0, memory.factorWork, island.substeps,
              params.solver != SolverKind::Baseline && island.residual > params.newtonThreshold,
              !isUnsettled(params, island.residual)};
    if (island.constraints > 0) {
        world.notes[body] = {world.islandOf[body],
                             island.residual,
                             static_cast<float>(larger(params.tolerance, params.newtonThreshold)),
                             static_cast<std::uint16_t>(smaller(island.sweeps, 0xffff)),
                             static_cast<std::uint8_t>(smaller(island.substeps, 0xff)),
                             island.has(Island::Starved)};
    }
    if (world.islandOf[body] != body) return;
    takePlaces(books.islands, 1);
    if (island.has(Island::Starved)) addTo(books.starvedIslands, 1);
    raiseTo(books.sweeps, island.sweeps);
    raiseTo(books.substeps, island.substeps);
    raiseTo(books.residualBits, bitsOf(island.residual));
}

JOSTLE_KERNEL void takeBackIslands(const World& world, Team& team) {
    const Handover& handover = world.handover;
    const Problem& problem = world.problem;
    team.each(sizeOf(handover.bodies), [&](int place) {
        const ReturningBody& returned = handover.bodies[place];
        problem.poses[returned.body] = returned.pose;
        problem.velocities[returned.body] = returned.velocity;
        world.memory[returned.body] = returned.memory;
        handover.places[returned.body] = place;
    });
    team.each(sizeOf(handover.joints),
              [&](int i) { problem.jointStates[handover.joints[i].joint] = handover.joints[i].state; });
}

JOSTLE_KERNEL void feelCrowd(const World& world, int person) {
    const BodyIndex body = world.crowd.people[person].body;
    StepSums& sums = world.solve.stepSums[body];
    float squeeze = 0;
    forPairsOf(world.current, body, [&](std::span<const Contact> points) {
        float force = 0;
        for (const Contact& contact : points) force += crowd::squeezeOf(contact);
        squeeze += force;
        sums.squeezedPairs += static_cast<int>(points[0].a == body && world.fixtures.traits[points[0].b].person &&
                                               force > crowd::kLeastSqueeze);
    });
    crowd::feelSqueeze(world.crowd.walkers[person], squeeze, world.problem.dt);
    const Wrench& load = world.crowd.loads[body];
    sums.driveWork = (powerOf(load, world.startVelocities[body]) + powerOf(load, world.problem.velocities[body])) *
                     world.problem.dt / 2;
}

JOSTLE_KERNEL void closeBooks(const World& world) {
    StepBooks& books = world.books->step;
    if (world.bodyCount() > 0) books.sums = world.solve.stepSums[0];
    if (books.blownUp < world.bodyCount()) {
        world.books->halt = Halt::BlownUp;
        return;
    }
    for (const Lesson& lesson : world.handover.lessons) {
        if (books.lessonCount < OnlinePrior::kLessonsPerStep) books.lessons[books.lessonCount++] = lesson;
    }
    if (world.params.learning && world.params.prior == PriorMode::On)
        world.books->prior.learn(std::span<const Lesson>(books.lessons, books.lessonCount));
    if (!world.moves(world.heldBody)) return;
    const SolvedPairs solved(world, world.current, world.heldBody);
    forPairsOf(solved.list, solved.place, [&](std::span<const Contact> points) {
        if (anyOf(points, [](const Contact& contact) { return contact.meanForce != Vec3f{}; }))
            books.heldBodyLoaded = 1;
    });
}

}  // namespace

JOSTLE_PROGRAM void run<Program::EndSolve>(const World& world, Team& team) {
    const Problem& problem = world.problem;
    team.each(world.bodyCount(), [&](int body) {
        world.notes[body] = {};
        if (!world.moves(body)) {
            problem.poses[body] = Bodies{problem, world.solve.motions, problem.dt}.poseOf(body);
        } else if (!world.islandAt(body).has(Island::OnCpu)) {
            rememberIsland(world, body);
        }
    });
    takeBackIslands(world, team);
    team.each(sizeOf(world.nudges), [&](int i) {
        if (world.nudges[i].onPath) problem.poses[world.nudges[i].body] = world.nudges[i].landing;
    });
    team.each(sizeOf(world.crowd.people), [&](int person) { feelCrowd(world, person); });
    team.each(world.bodyCount(), [&](int body) {
        if (isBlownUp(problem.poses[body], problem.velocities[body])) lowerTo(world.books->step.blownUp, body);
    });
    sumAll(team, world.solve.stepSums, world.bodyCount());
    once(team, [&] { closeBooks(world); });
}

}  // namespace jostle::gpu
