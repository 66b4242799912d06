#include "engine/crowd/door.h"
#include "gpu/kernels/kernel.h"

namespace jostle::gpu {
namespace {

JOSTLE_KERNEL void slideLeaf(const World& world, Team& team, BodyIndex leaf) {
    const std::span<double> forces = world.crowd.leafForces;
    team.each(world.bodyCount(), [&](int body) {
        double force = 0;
        forPairsOf(world.current, body, [&](std::span<const Contact> points) {
            if (points[0].a + points[0].b - body != leaf) return;
            for (const Contact& contact : points) force += contact.b == leaf ? contact.force.y : -contact.force.y;
        });
        forces[body] = force;
    });
    sumAll(team, forces, world.bodyCount());
    once(team, [&] {
        world.problem.velocities[leaf] = crowd::leafVelocity(world.problem.poses[leaf].position.y, world.crowd.leafGoal,
                                                             forces[0], world.problem.dt);
    });
}

}  // namespace

JOSTLE_PROGRAM void run<Program::SteerCrowd>(const World& world, Team& team) {
    const CrowdArrays& arrays = world.crowd;
    const Problem& problem = world.problem;
    const int people = sizeOf(arrays.people);
    for (const BodyIndex leaf : arrays.leaves) slideLeaf(world, team, leaf);
    team.each(world.bodyCount(), [&](int body) { arrays.loads[body] = {}; });
    team.each(sizeOf(arrays.cellStarts), [&](int cell) {
        arrays.cellStarts[cell] =
            firstNotBefore(people, [&](int i) { return world.sortables.sortedKeys[i] < Key(cell); });
    });
    team.each(people, [&](int place) {
        const int i = world.sortables.sortedItems[place];
        const BodyIndex body = arrays.people[i].body;
        arrays.sorted[place] = crowd::pedestrianOf(world.fixtures.bodies[body], problem.poses[body],
                                                   problem.velocities[body], arrays.walkers[i]);
    });
    const crowd::Surroundings around{arrays.cells, arrays.sorted.data(), arrays.cellStarts.data(), arrays.floor,
                                     arrays.clearances.data()};
    team.each(people, [&](int i) {
        const Person& person = arrays.people[i];
        crowd::Foothold foothold;
        forPairsOf(world.current, person.body, [&](std::span<const Contact> points) {
            for (const Contact& contact : points) {
                if (crowd::upperOf(contact) == person.body) foothold.offer(contact);
            }
        });
        const crowd::Walking walking{i,
                                     person,
                                     world.fixtures.bodies[person.body],
                                     problem.poses[person.body],
                                     problem.velocities[person.body],
                                     &arrays.directions[person.group * arrays.floor.size()],
                                     foothold.normal};
        arrays.loads[person.body] = crowd::steerPerson(around, arrays.occasion, walking, arrays.walkers[i]);
    });
}

}  // namespace jostle::gpu
