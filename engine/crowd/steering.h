// How a person chooses a velocity. The constants are the same in every layout. A turn is the tangent of an angle from
// the way to the goal, positive to the left.
#pragma once

#include "engine/crowd/crowd_state.h"
#include "engine/crowd/grid.h"

namespace jostle::crowd {

// Sight.
inline constexpr float kNeighbourCell = 1;  ///< [m]
inline constexpr float kPeopleSeen = 20;    ///< About so many of the nearest hide the rest.
inline constexpr float kLeastSight = 1.2F;  ///< [m]
inline constexpr float kMostSight = 4;      ///< [m]

// Dodging one who is on a collision course.
inline constexpr float kDodge = 1.2F;   ///< The turn from one who is dead ahead and close.
inline constexpr float kHorizon = 3;    ///< A collision that is further off is ignored [s].
inline constexpr float kBerth = 0.15F;  ///< The gap at which to pass [m].
inline constexpr float kDoubt = 0.1F;   ///< Within this offset, it is not clear on which side to pass [m].

// Keeping out of the way of those who come the other way, which makes lanes.
inline constexpr float kShun = 0.5F;        ///< The turn from one who is dead ahead and close.
inline constexpr float kShunWidth = 1.2F;   ///< To each side [m].
inline constexpr float kKeepRight = 0.25F;  ///< One who is less far to the right is still passed on the right [m].

// Keeping some room.
inline constexpr float kElbow = 0.4F;      ///< The turn from a person who touches at the side.
inline constexpr float kElbowRoom = 0.7F;  ///< [m]
inline constexpr float kWallTurn = 0.5F;   ///< The same from a wall.
inline constexpr float kWallRoom = 0.25F;  ///< [m]

inline constexpr float kSharpestTurn = 1.2F;
inline constexpr float kTurnTime = 0.15F;  ///< [s]

// Headway and pushing.
inline constexpr float kTimeGap = 0.65F;  ///< [s]
inline constexpr float kShuffle = 0.15F;  ///< The share of the preferred speed that is kept with no gap at all.
inline constexpr float kBearable = 1000;  ///< The compression at which pushing on turns to pushing back [N].

// Restlessness, which breaks ties and the arches over a door.
inline constexpr float kWhimTime = 0.8F;  ///< [s]
inline constexpr float kSway = 0.08F;     ///< Sideways, as a share of the preferred speed.
inline constexpr float kWave = 1.3F;      ///< The surge that neighbours share, beside their own of 1.
inline constexpr float kWaveSpeed = 8;    ///< At which it runs towards the busiest place [m/s].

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
    Vec3f way;                            ///< Towards the goal; of unit length, or less where that is in doubt.
    float speed = 0;                      ///< [m/s]
    float sway = 0, surge = 0, wave = 0;  ///< The whims of the moment, within +-1.
};

/// 1 at 0, and 0 from `range` on.
JOSTLE_INLINE float fading(float x, float range) { return larger(1 - x / range, 0.0F); }

/// 1 for an offset that is clearly to the left, and -1 for one clearly to the right.
JOSTLE_INLINE float sideOf(float leftwards) { return clamped(leftwards / kDoubt, -1.0F, 1.0F); }

/// [m]. It shrinks as the crowd thickens, which also bounds the work for one person.
JOSTLE_PORTABLE float sightAt(const Surroundings& around, const Vec3f& place) {
    int near = 0;
    around.cells.forRunsNear(place, around.cells.cell,
                             [&](int first, int last) { near += around.starts[last + 1] - around.starts[first]; });
    const float density = static_cast<float>(near) / square(3 * around.cells.cell);
    return clamped(std::sqrt(kPeopleSeen / (3.14F * density)), float{kLeastSight}, float{kMostSight});
}

/// The turn that avoids one other person, by the time and the gap at which they would pass.
/// `offset` leads to the other, `closing` is the own velocity less the other's, and `touch` is the sum of the radii.
JOSTLE_INLINE float dodge(const Vec3f& offset, const Vec3f& closing, float touch, const Vec3f& left) {
    const float approach = dot(offset, closing), speed2 = squaredNorm(closing);
    if (approach <= 0 || approach >= kHorizon * speed2) return 0;
    const float time = approach / speed2;
    const Vec3f miss = offset - time * closing;
    return -kDodge * sideOf(dot(miss, left) + kDoubt / 2) * fading(norm(miss), touch + kBerth) *
           square(fading(time, kHorizon));
}

struct Reaction {
    float turn = 0;
    float speed = 0;  ///< The most that the people ahead allow [m/s].
};

JOSTLE_PORTABLE Reaction reactToPeople(const Surroundings& around, const Pedestrian& self, const Wish& wish) {
    const Vec3f left = leftOf(wish.way), meant = 0.5F * (self.velocity + wish.speed * wish.way);
    const float sight = sightAt(around, self.position);
    Reaction reaction{0, wish.speed};
    around.cells.forRunsNear(self.position, sight, [&](int first, int last) {
        for (int i = around.starts[first]; i < around.starts[last + 1]; ++i) {
            const Pedestrian& other = around.people[i];
            const Vec3f offset = other.position - self.position;
            const float distance2 = squaredNorm(offset);
            if (distance2 == 0 || distance2 > sight * sight) continue;
            const float distance = std::sqrt(distance2), touch = self.radius + other.radius;
            const float gap = larger(distance - touch, 0.0F);
            const float forwards = dot(offset, wish.way), leftwards = dot(offset, left);

            reaction.turn -= kElbow * square(fading(gap, kElbowRoom)) * leftwards / distance;
            if (forwards > -touch) reaction.turn += dodge(offset, meant - other.velocity, touch, left);
            if (const float oncoming = -dot(other.heading, wish.way); oncoming > 0 && forwards > 0) {
                reaction.turn -= kShun * oncoming * sideOf(leftwards + kKeepRight) *
                                 fading(std::fabs(leftwards), kShunWidth) * fading(distance, sight);
            }

            // The gap must last for the time gap. One who is off the heading counts by the cosine to the fourth.
            if (const float ahead = dot(offset, self.heading); ahead > 0.01F) {
                reaction.speed = smaller(reaction.speed, gap * square(distance2 / square(ahead)) / kTimeGap);
            }
        }
    });
    return reaction;
}

/// For a step to one side: 1 if it is free, and 0 beside a wall.
JOSTLE_INLINE float roomTowards(const Surroundings& around, const Pedestrian& self, const Vec3f& side) {
    const float gap =
        around.floor.interpolate(around.clearances, self.position + float{kWallRoom} * side) - self.radius;
    return clamped((gap + kWallRoom) / (2 * kWallRoom), 0.0F, 1.0F);
}

/// The velocity to strive for. It turns the walker's heading.
JOSTLE_PORTABLE Vec3f chooseVelocity(const Surroundings& around, const Pedestrian& self, const Wish& wish, float dt,
                                     Walker& walker) {
    const Reaction reaction = reactToPeople(around, self, wish);
    const Vec3f left = leftOf(wish.way);
    const float roomLeft = roomTowards(around, self, left), roomRight = roomTowards(around, self, -left);
    const float turn = clamped(reaction.turn, -kSharpestTurn * roomRight, kSharpestTurn * roomLeft) +
                       kWallTurn * (roomLeft - roomRight);
    const Vec3f aim = (wish.way + turn * left) / std::sqrt(1 + turn * turn);
    walker.heading += dt / (kTurnTime + dt) * (aim - walker.heading);

    // Who is held up shuffles on into the person ahead, by fits and starts. That is all the pushing there is.
    const float daring = larger(1 - walker.compression / kBearable, -1.0F);
    const float shuffle = kShuffle * (wish.speed - reaction.speed) * (daring + wish.surge + kWave * wish.wave);
    return (reaction.speed + shuffle) * walker.heading + kSway * wish.speed * wish.sway * left;
}

}  // namespace jostle::crowd
