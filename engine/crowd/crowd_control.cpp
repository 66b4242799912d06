#include "engine/crowd/crowd_control.h"

#include "engine/base/parallel.h"
#include "engine/control/waking.h"
#include "engine/crowd/balance.h"
#include "engine/crowd/cell_sort.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/door.h"
#include "engine/crowd/noise.h"
#include "engine/crowd/steering.h"
#include "engine/crowd/way_finding.h"

namespace jostle {
namespace {

using namespace crowd;

constexpr int kPeoplePerTask = 128;
/// The body follows its wish so much later [s]. The way is read that far ahead, but never beyond a wall.
constexpr float kLag = kTurnTime + static_cast<float>(kRelaxationTime);

constexpr float kFacingTime = 0.3F;  ///< [s]

/// A person can stand on what is at most this steep, as the cosine of the slope, and this far below the soles [m].
constexpr float kSteepestFooting = 0.7F, kFootReach = 0.03F;

struct Footing {
    Vec3f normal;
    float gap = kFootReach;
};

/// By person: the nearest contact underfoot.
PooledVector<Footing> findFootings(const Crowd& crowd, std::span<const Contact> contacts) {
    PooledVector<Footing> footings(crowd.people.size());
    for (const Contact& contact : contacts) {
        if (std::abs(contact.normal.z) < kSteepestFooting) continue;
        const bool onA = contact.normal.z > 0;
        const int person = crowd.personOf(onA ? contact.b : contact.a);
        if (person >= 0 && contact.gap < footings[person].gap) {
            footings[person] = {onA ? contact.normal : -contact.normal, contact.gap};
        }
    }
    return footings;
}

Wish wishOf(const Crowd& crowd, int person, const Pedestrian& self, double time) {
    const auto whim = [&](int kind) {
        return static_cast<float>(wander(keyOf(keyOf(crowd.settings.seed, person), kind), time / kWhimTime));
    };
    const double waveTime = time + norm(cast<double>(self.position) - crowd.plan->gauge.center) / kWaveSpeed;
    const auto wave = static_cast<float>(wander(crowd.settings.seed, waveTime / kWhimTime));
    const Ways& ways = *crowd.ways;
    const float clearance = ways.grid().interpolate(ways.clearances(), self.position);
    const Vec3f ahead = self.position + limited(kLag * self.velocity, larger(clearance - self.radius, 0.0F));
    return {ways.directionAt(crowd.people[person].group, ahead),
            crowd.people[person].pace * static_cast<float>(crowd.settings.speed), whim(0), whim(1), wave};
}

void turnToHeading(Walker& walker, float dt) {
    const Vec3f left = leftOf(walker.facing);
    float turn = dot(walker.heading, left);
    if (dot(walker.heading, walker.facing) < 0) turn = std::copysign(norm(walker.heading), turn);
    walker.facing = normalized(walker.facing + dt / (kFacingTime + dt) * turn * left);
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

    const auto placeOf = [&](int i) { return cast<float>(level(state.poses[crowd.people[i].body].position)); };
    const auto pedestrianOf = [&](int i) {
        const BodyIndex body = crowd.people[i].body;
        return Pedestrian{placeOf(i), cast<float>(level(state.velocities[body].linear)), state.crowd.walkers[i].heading,
                          static_cast<float>(model.bodies[body].shape.radius)};
    };
    const Grid cells = Grid::over(crowd.plan->low, crowd.plan->high, kNeighbourCell);
    const CellSort<Pedestrian> sorted(cells, sizeOf(crowd.people), placeOf, pedestrianOf);
    const Surroundings around{cells, sorted.items.data(), sorted.starts.data(), crowd.ways->grid(),
                              crowd.ways->clearances()};
    const PooledVector<Footing> footings = findFootings(crowd, state.contacts);
    const double time = state.timeAt(state.steps, model.dt);
    const auto dt = static_cast<float>(model.dt);

    forEach(sizeOf(crowd.people), kPeoplePerTask, [&](int i) {
        const BodyIndex index = crowd.people[i].body;
        const Body& body = model.bodies[index];
        Walker& walker = state.crowd.walkers[i];
        const Pedestrian self = pedestrianOf(i);
        const Vec3f chosen = chooseVelocity(around, self, wishOf(crowd, i, self, time), dt, walker);
        turnToHeading(walker, dt);
        const Stance stance{{body.mass, body.inertia},
                            body.shape.halfExtents.z,
                            rotate(state.poses[index].orientation, {0, 0, 1}),
                            state.velocities[index],
                            model.gravity,
                            cast<double>(footings[i].normal)};
        const Wrench load = loadOn(stance, chosen, model.dt);
        loads[index].force += load.force;
        loads[index].torque += load.torque;
    });
}

}  // namespace jostle
