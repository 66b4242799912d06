// How a person chooses a velocity. The constants are the same in every layout.
#pragma once

#include "engine/crowd/crowd_state.h"
#include "engine/crowd/grid.h"

namespace jostle::crowd {

// Sight.
inline constexpr float kNeighbourCell = 1;  ///< [m]
inline constexpr float kPeopleSeen = 20;    ///< About so many of the nearest hide the rest.
inline constexpr float kLeastSight = 1.2F;  ///< [m]
inline constexpr float kMostSight = 4;      ///< [m]

// Stepping aside.
inline constexpr float kHorizon = 3;    ///< A collision that is further off is ignored [s].
inline constexpr float kBerth = 0.15F;  ///< The gap at which to pass [m].
inline constexpr float kDodge = 1.2F;   ///< The tangent of the turn from one who is dead ahead and close.
inline constexpr float kKeepRight =
    0.05F;  ///< One who would pass this far to the right is still passed on the right [m].
inline constexpr float kElbowRoom = 0.7F;  ///< [m]
inline constexpr float kElbow = 0.4F;      ///< The tangent of the turn from one who touches at the side.
inline constexpr float kSharpestTurn = 1.2F;
inline constexpr float kWallRoom = 0.25F;  ///< Over this gap, a wall takes the room to step aside [m].
inline constexpr float kTurnTime = 0.15F;  ///< [s]

inline constexpr float kShun = 0.5F;
inline constexpr float kShunWidth = 1.2F;
inline constexpr float kShunBias = 0.2F;
inline constexpr float kWallElbow = 0.5F;
inline constexpr float kForesight = 0.55F;
inline constexpr float kElbowBack = 1;

// Headway and pushing.
inline constexpr float kTimeGap = 0.65F;  ///< [s]
inline constexpr float kShuffle = 0.15F;  ///< The share of the preferred speed that is kept with no gap at all.
inline constexpr float kBearable = 1500;  ///< The compression at which pushing on turns to pushing back [N].

// Restlessness, which breaks ties and the arches over a door.
inline constexpr float kWhimTime = 0.8F;  ///< [s]
inline constexpr float kSway = 0.08F;     ///< As a share of the preferred speed.
inline constexpr float kSurge = 1;        ///< As a share of the shuffle.

/// A person as the others see it, on the level.
struct Pedestrian {
    Vec3f position, velocity, heading;
    float radius = 0;
};

struct Surroundings {
    Grid cells;
    const Pedestrian* people = nullptr;  ///< Sorted by cell.
    const int* starts = nullptr;         ///< Of each cell in `people`, and then the end.

    Grid floor;
    const float* clearances = nullptr;  ///< By cell of `floor`: the distance to the nearest obstacle [m].
};

struct Wish {
    Vec3f way;                  ///< Towards the goal; of unit length, or less where that is in doubt.
    float speed = 0;            ///< [m/s]
    float sway = 0, surge = 0;  ///< The whims of the moment, within +-1.
};

/// [m]. It shrinks as the crowd thickens, which also bounds the work for one person.
JOSTLE_PORTABLE float sightAt(const Surroundings& around, const Vec3f& place) {
    int near = 0;
    around.cells.forRunsNear(place, around.cells.cell,
                             [&](int first, int last) { near += around.starts[last + 1] - around.starts[first]; });
    const float density = static_cast<float>(near) / square(3 * around.cells.cell);
    return clamped(std::sqrt(kPeopleSeen / (3.14F * density)), kLeastSight, kMostSight);
}

/// The tangent of the turn to the left that avoids one other person, by the time and the gap at which they would pass.
/// `offset` leads to the other, `closing` is the own velocity less the other's, and `touch` is the sum of the radii.
JOSTLE_INLINE float dodge(const Vec3f& offset, const Vec3f& closing, float touch, const Vec3f& left) {
    const float approach = dot(offset, closing), speed2 = squaredNorm(closing);
    if (approach <= 0 || approach >= kHorizon * speed2) return 0;
    const float time = approach / speed2;
    const Vec3f miss = offset - time * closing;
    const float threat = 1 - norm(miss) / (touch + kBerth);
    if (threat <= 0) return 0;
    const float side = clamped((dot(miss, left) + kKeepRight) / kKeepRight, -1.0F, 1.0F);
    return -kDodge * side * threat * square(1 - time / kHorizon);
}

/// The velocity to strive for. It turns the walker's heading.
JOSTLE_PORTABLE Vec3f chooseVelocity(const Surroundings& around, const Pedestrian& self, const Wish& wish, float dt,
                                     Walker& walker) {
    const Vec3f left = leftOf(wish.way);
    const Vec3f meant = 0.5F * (self.velocity + wish.speed * wish.way);
    const float sight = sightAt(around, self.position);
    float turn = 0, allowed = wish.speed;
    around.cells.forRunsNear(self.position, sight, [&](int first, int last) {
        for (int i = around.starts[first]; i < around.starts[last + 1]; ++i) {
            const Pedestrian& other = around.people[i];
            const Vec3f offset = other.position - self.position;
            const float distance2 = squaredNorm(offset);
            if (distance2 == 0 || distance2 > sight * sight) continue;
            const float distance = std::sqrt(distance2), touch = self.radius + other.radius;
            const float gap = larger(distance - touch, 0.0F);
            if (dot(offset, wish.way) > -touch) turn += dodge(offset, meant - other.velocity, touch, left);
            const float oncoming = -dot(other.heading, wish.way), lateral = dot(offset, left);
            if (oncoming > 0 && dot(offset, wish.way) > 0) {
                turn -= kShun * oncoming * clamped((lateral + kShunBias) / 0.1F, -1.0F, 1.0F) *
                        larger(1 - std::fabs(lateral) / kShunWidth, 0.0F) * (1 - distance / sight);
            }
            turn -= (dot(offset, wish.way) < 0 ? kElbowBack : 1) * kElbow * square(larger(1 - gap / kElbowRoom, 0.0F)) *
                    dot(offset, left) / distance;

            // The gap must last for the time gap. One who is off to the side counts for less.
            const float ahead = dot(offset, walker.heading);
            if (ahead > 0) allowed = smaller(allowed, gap * square(distance2 / (ahead * ahead)) / kTimeGap);
        }
    });

    const auto roomTo = [&](float side) {
        const float clearance = around.floor.interpolate(around.clearances, self.position + side * kWallRoom * left);
        return clamped((clearance - self.radius + kWallRoom) / (2 * kWallRoom), 0.0F, 1.0F);
    };
    const float roomLeft = roomTo(1), roomRight = roomTo(-1);
    turn = clamped(turn, -kSharpestTurn * roomRight, kSharpestTurn * roomLeft) + kWallElbow * (roomLeft - roomRight);
    const Vec3f aim = (wish.way + turn * left) / std::sqrt(1 + turn * turn);
    walker.heading += dt / (kTurnTime + dt) * (aim - walker.heading);

    const float daring = larger(1 - walker.compression / kBearable, -1.0F);
    const float shuffle = kShuffle * wish.speed * (daring + kSurge * wish.surge);
    const float hemmedIn = wish.speed > 0 ? 1 - allowed / wish.speed : 0;
    return (allowed + hemmedIn * shuffle) * walker.heading + hemmedIn * kSway * wish.speed * wish.sway * left;
}

}  // namespace jostle::crowd
