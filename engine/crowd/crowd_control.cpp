#include "engine/crowd/crowd_control.h"

#include "engine/base/parallel.h"
#include "engine/control/waking.h"
#include "engine/crowd/cell_sort.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/door.h"
#include "engine/crowd/walking.h"
#include "engine/crowd/way_finding.h"

namespace jostle {
namespace {

using namespace crowd;

constexpr int kPeoplePerTask = 128;
/// By person: the nearest contact underfoot.
PooledVector<Foothold> findFootings(const Crowd& crowd, std::span<const Contact> contacts) {
    PooledVector<Foothold> footings(crowd.people.size());
    for (const Contact& contact : contacts) {
        if (const int person = crowd.personOf(upperOf(contact)); person >= 0) footings[person].offer(contact);
    }
    return footings;
}

}  // namespace

void startCrowd(const Model& model, State& state) {
    state.crowd = {};
    for (const Person& person : model.crowd->people) {
        Walker& walker = state.crowd.walkers.emplace_back();
        walker.heading = model.crowd->ways->directionAt(person.group, cast<float>(state.poses[person.body].position));
        if (walker.heading != Vec3f{}) walker.facing = normalized(walker.heading);
    }
    observeCrowd(model, state, {state.poses, state.velocities, {}, {}});
}

void steerCrowd(const Model& model, State& state, std::span<Wrench> loads) {
    const Crowd& crowd = *model.crowd;
    slideDoor(model, state);
    if (!state.sleep.rest.empty()) {
        for (const Person& person : crowd.people) wake(model, state, person.body);  // A sleeper would feel no drive.
    }

    const auto seen = [&](int i) {
        const BodyIndex body = crowd.people[i].body;
        return pedestrianOf(model.bodies[body], state.poses[body], state.velocities[body], state.crowd.walkers[i]);
    };
    const Grid cells = neighbourCellsOf(*crowd.plan);
    const CellSort<Pedestrian> sorted(cells, sizeOf(crowd.people), [&](int i) { return seen(i).position; }, seen);
    const Surroundings around{cells, sorted.items.data(), sorted.starts.data(), crowd.ways->grid(),
                              crowd.ways->clearances()};
    const Occasion occasion = occasionOf(model, state.timeAt(state.steps, model.dt));
    const PooledVector<Foothold> footings = findFootings(crowd, state.contacts);
    forEach(sizeOf(crowd.people), kPeoplePerTask, [&](int i) {
        const Person& person = crowd.people[i];
        const Walking walking{i,
                              person,
                              model.bodies[person.body],
                              state.poses[person.body],
                              state.velocities[person.body],
                              crowd.ways->directions(person.group),
                              footings[i].normal};
        const Wrench load = steerPerson(around, occasion, walking, state.crowd.walkers[i]);
        loads[person.body].force += load.force;
        loads[person.body].torque += load.torque;
    });
}

}  // namespace jostle
