// How the bodies move through a step.
#include "engine/solver/body_steps.h"
#include "engine/solver/joints/parts.h"
#include "gpu/kernels/mechanisms.h"

namespace jostle::gpu {
namespace {

constexpr Key kNoSample = ~Key{0};

/// Sets Motion::flying as if the island had a support, and tells the island if it has.
JOSTLE_KERNEL void markHeld(const World& world, BodyIndex body) {
    Island& island = world.islandAt(body);
    const Bodies bodies = bodiesIn(world, island);
    const BounceThreshold threshold = passOf(world, island).bounce;
    bool held = world.fixtures.traits[body].jointed, supported = held, deep = false;
    forPairsOf(world.current, body, [&](std::span<const Contact> points) {
        deep |= anyOf(points, [](const Contact& contact) { return contact.gap < -kDeepOverlap; });
        if (supported) return;
        const Hold hold = holdOf(bodies, points, threshold);
        held |= hold != Hold::None;
        supported |= isSupport(world.problem, pairOf(points[0]), hold);
    });
    world.solve.motions[body].flying = !held;
    world.gentlePartings[body] = deep ? gentlePartingOf(world.problem, body) : 0;
    if (supported) raiseTo(island.supported, 1);
}

/// After the first substep's solve.
JOSTLE_KERNEL void takeLessons(const World& world) {
    StepBooks& books = world.books->step;
    for (int i = 0; i < OnlinePrior::kLessonsPerStep; ++i) {
        if (world.solve.sampleKeys[i] == kNoSample) continue;
        const sweep::NewContact& contact = world.solve.samples[i];
        const Island& island = world.islandAt(contact.hub - 1);
        const float solved = world.arrays.slotImpulses(contact.slot)->lane[contact.lane];
        if (!isTrusted(contact, solved, island.residual)) continue;
        books.guessRecords[books.guessCount++] = {contact.guess.x, solved, contact.kept};
        books.lessons[books.lessonCount++] = Lesson::of(contact.features, solved, contact.response, island.scale);
    }
}

}  // namespace

JOSTLE_PROGRAM void run<Program::Resume>(const World& world, Team& team) {
    once(team, [&] { world.books->halt = Halt::None; });
}

JOSTLE_PROGRAM void run<Program::BeginStep>(const World& world, Team& team) {
    const Problem& problem = world.problem;
    once(team, [&] {
        world.books->step = {};
        world.books->step.blownUp = world.bodyCount();
    });
    team.each(world.bodyCount(), [&](int body) {
        world.startPoses[body] = problem.poses[body];
        world.startVelocities[body] = problem.velocities[body];
        world.handover.places[body] = -1;
        world.gentlePartings[body] = 0;
    });
    team.each(sizeOf(world.nudges),
              [&](int i) { problem.velocities[world.nudges[i].body] = world.nudges[i].velocity; });
    team.each(world.books->counts.contacts, [&](int i) { problem.outcomes[i] = {}; });
    team.each(sizeOf(problem.joints), [&](int i) { clearLoads(problem.jointStates[i]); });
    team.each(sizeOf(world.crowd.people), [&](int i) {
        world.sortables.keys[i] =
            world.crowd.cells.cellOf(cast<float>(problem.poses[world.crowd.people[i].body].position));
        world.sortables.items[i] = i;
    });
}

JOSTLE_PROGRAM void run<Program::PrepareBodies>(const World& world, Team& team) {
    const SolveScratch& scratch = world.solve;
    team.each(OnlinePrior::kLessonsPerStep, [&](int i) { scratch.sampleKeys[i] = kNoSample; });
    team.each(world.bodyCount(), [&](int body) {
        scratch.motions[body] = motionOf(world.problem, body);
        scratch.stepSums[body] = {};
    });
    team.each(world.bodyCount(), [&](int body) {
        if (takesPart(world, body)) markHeld(world, body);
    });
    team.each(world.bodyCount(), [&](int body) {
        if (takesPart(world, body) && world.islandAt(body).supported == 0) scratch.motions[body].flying = true;
    });
}

JOSTLE_PROGRAM void run<Program::Accelerate>(const World& world, Team& team) {
    team.each(world.bodyCount(), [&](int body) {
        if (!takesPart(world, body)) return;
        const Island& island = world.islandAt(body);
        accelerateBody(bodiesIn(world, island), body, world.problem.dt / island.substeps);
    });
    stiffenMechanisms(world, team);
}

JOSTLE_PROGRAM void run<Program::Integrate>(const World& world, Team& team) {
    if (world.round == 0 && !world.projecting) once(team, [&] { takeLessons(world); });
    team.each(world.bodyCount(), [&](int body) {
        if (!takesPart(world, body)) return;
        const Island& island = world.islandAt(body);
        const Bodies bodies = bodiesIn(world, island);
        const Pass pass = passOf(world, island);
        const ContactList& list = world.current;
        if (!world.projecting && island.end - island.begin == 1 && ownedLinksOf(world, body).empty()) {
            const auto runAt = [&](int i) { return pointsOf(list.contacts, list.runs[list.starts[body] + i]); };
            markSliding(bodies, body, list.starts[body + 1] - list.starts[body], runAt, pass.h);
        }
        integrateBody(bodies, pass, body, changeOf(world, body));
        if (world.projecting && island.residual > island.scale * world.params.deadBand)
            world.memory[body].settled = false;
    });
}

JOSTLE_PROGRAM void run<Program::ResetTravel>(const World& world, Team& team) {
    team.each(world.bodyCount(), [&](int body) {
        if (takesPart(world, body)) resetTravel(bodiesIn(world, world.islandAt(body)), body);
    });
}

JOSTLE_PROGRAM void run<Program::BeginProjection>(const World& world, Team& team) {
    team.each(world.bodyCount(), [&](int body) {
        Motion motion = motionOf(world.problem, body);
        motion.gentleParting = world.gentlePartings[body];
        world.solve.motions[body] = motion;
    });
    team.each(world.books->counts.links, [&](int link) {
        Island& island = islandOfLink(world, link);
        if (!island.has(Island::WasOnDevice) || island.has(Island::HasTree)) return;
        if (passesLimit(contextOf(world, island), sourceOf(world, link, island), passOf(world, island),
                        kLimitSlack / 2))
            raiseTo(island.strays, 1);
    });
}

}  // namespace jostle::gpu
