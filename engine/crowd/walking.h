// One person's part in a step, for the CPU and for a card.
#pragma once

#include "engine/crowd/balance.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/noise.h"
#include "engine/crowd/steering.h"
#include "engine/crowd/way_finding.h"
#include "engine/model/contact.h"

namespace jostle::crowd {

/// The body follows its wish so much later [s]. The way is read that far ahead, but never beyond a wall.
inline constexpr float kLag = kTurnTime + static_cast<float>(kRelaxationTime);

inline constexpr float kFacingTime = 0.3F;  ///< [s]

/// A person can stand on what is at most this steep, as the cosine of the slope, and this far below the soles [m].
inline constexpr float kSteepestFooting = 0.7F, kFootReach = 0.03F;

inline constexpr float kLeastSqueeze = 1;  ///< Of a pair that counts as loaded [N].

/// The body that may stand on the other.
JOSTLE_PORTABLE BodyIndex upperOf(const Contact& contact) { return contact.normal.z > 0 ? contact.b : contact.a; }

/// The nearest contact underfoot.
struct Foothold {
    Vec3f normal;
    float gap = kFootReach;

    /// One of which the person is upperOf().
    JOSTLE_PORTABLE void offer(const Contact& contact) {
        if (std::fabs(contact.normal.z) < kSteepestFooting || !(contact.gap < gap)) return;
        *this = {contact.normal.z > 0 ? contact.normal : -contact.normal, contact.gap};
    }
};

JOSTLE_PORTABLE Pedestrian pedestrianOf(const Body& body, const Pose& pose, const Twist& velocity,
                                        const Walker& walker) {
    return {cast<float>(level(pose.position)), cast<float>(level(velocity.linear)), walker.heading,
            static_cast<float>(body.shape.radius)};
}

/// What is the same for all the people in a step.
struct Occasion {
    std::uint64_t seed = 0;
    float speed = 0;  ///< [m/s]
    Vec3 busiest, gravity;
    double time = 0, dt = 0;
};

/// One person, as the step begins.
struct Walking {
    int number;
    const Person& person;
    const Body& body;
    const Pose& pose;
    const Twist& velocity;
    const Vec3f* directions;  ///< Of the person's group, by cell of the floor.
    Vec3f footing;
};

JOSTLE_PORTABLE Wish wishOf(const Surroundings& around, const Occasion& occasion, const Walking& walking,
                            const Pedestrian& self) {
    const auto whim = [&](int kind) {
        return static_cast<float>(wander(keyOf(keyOf(occasion.seed, walking.number), kind), occasion.time / kWhimTime));
    };
    const double waveTime = occasion.time + norm(cast<double>(self.position) - occasion.busiest) / kWaveSpeed;
    const auto wave = static_cast<float>(wander(occasion.seed, waveTime / kWhimTime));
    const float clearance = around.floor.interpolate(around.clearances, self.position);
    const Vec3f ahead = self.position + limited(float{kLag} * self.velocity, larger(clearance - self.radius, 0.0F));
    return {wayAt(around.floor, walking.directions, ahead), walking.person.pace * occasion.speed, whim(0), whim(1),
            wave};
}

JOSTLE_PORTABLE void turnToHeading(Walker& walker, float dt) {
    const Vec3f left = leftOf(walker.facing);
    float turn = dot(walker.heading, left);
    if (dot(walker.heading, walker.facing) < 0) turn = std::copysign(norm(walker.heading), turn);
    walker.facing = normalized(walker.facing + dt / (kFacingTime + dt) * turn * left);
}

/// Turns the walker, and returns the drive force and the upright torque.
JOSTLE_PORTABLE Wrench steerPerson(const Surroundings& around, const Occasion& occasion, const Walking& walking,
                                   Walker& walker) {
    const Body& body = walking.body;
    const auto dt = static_cast<float>(occasion.dt);
    const Pedestrian self = pedestrianOf(body, walking.pose, walking.velocity, walker);
    const Vec3f chosen = chooseVelocity(around, self, wishOf(around, occasion, walking, self), dt, walker);
    turnToHeading(walker, dt);
    const Stance stance{
        {body.mass, body.inertia}, body.shape.halfExtents.z, rotate(walking.pose.orientation, {0, 0, 1}),
        walking.velocity,          occasion.gravity,         cast<double>(walking.footing)};
    return loadOn(stance, chosen, occasion.dt);
}

/// A solved contact's part in that of both its bodies [N]. One that is more upright carries a person instead.
JOSTLE_PORTABLE float squeezeOf(const Contact& contact) {
    constexpr float kMostUpright = 0.7F;
    return std::fabs(contact.normal.z) < kMostUpright ? dot(contact.meanForce, contact.normal) : 0;
}

JOSTLE_PORTABLE void feelSqueeze(Walker& walker, float squeeze, double dt) {
    constexpr double kSmoothingTime = 0.2;  // [s]
    walker.compression += static_cast<float>(dt / (kSmoothingTime + dt)) * (squeeze / 2 - walker.compression);
}

inline Grid neighbourCellsOf(const FloorPlan& plan) { return Grid::over(plan.low, plan.high, kNeighbourCell); }

inline Occasion occasionOf(const Model& model, double time) {
    const Crowd& crowd = *model.crowd;
    return {static_cast<std::uint64_t>(crowd.settings.seed),
            static_cast<float>(crowd.settings.speed),
            crowd.plan->gauge.center,
            model.gravity,
            time,
            model.dt};
}

}  // namespace jostle::crowd
