// The rules by which one pair of bodies gets its contacts, for the CPU and for a card.
#pragma once

#include <span>

#include "engine/base/portable_algorithms.h"
#include "engine/collision/body_pair.h"
#include "engine/collision/travel.h"

namespace jostle {

struct Touch;
struct TouchQuery;
class Footings;

/// Bodies whose paths overlap by up to this much [m] may pass each other, as a box passes the seam in a tiled floor.
inline constexpr double kGraze = 1e-4;

/// A blow counts if it moves a body this many times as far as its contacts allow for.
inline constexpr double kKickFactor = 2;

JOSTLE_PORTABLE BodyPair pairOf(const Contact& contact) { return {contact.a, contact.b}; }

JOSTLE_INLINE bool isLoaded(std::span<const Contact> run) {
    return anyOf(run, [](const Contact& contact) { return contact.force != Vec3f{}; });
}

/// A pair with the body that forces do not move, if it has one, as the ground.
struct GroundedPair {
    BodyIndex ground, body;

    JOSTLE_INLINE GroundedPair(std::span<const Body> bodies, BodyPair pair)
        : ground(bodies[pair.b].moves() ? pair.a : pair.b), body(pair.a + pair.b - ground) {}
};

/// The margin of bodies that stand still, from the parameter [m].
JOSTLE_INLINE double restMarginOf(double margin, const Vec3& gravity, double dt, bool continuous) {
    return continuous ? margin + norm(gravity) * dt * dt : margin;
}

JOSTLE_INLINE Travel travelOf(const Body& body, const Collider& collider, const Twist& velocity, double dt) {
    return travelOf(collider, body.framesDiffer ? toBody(body.frame, {}) : Vec3{}, velocity, dt);
}

/// The bodies at the start of the step that contacts are made for.
struct Prospect {
    std::span<const Body> bodies;
    std::span<const Pose> poses;
    std::span<const Collider> colliders;
    std::span<const Travel> travel;
    double restMargin;
    double dt;
    Vec3 gravity;

    /// By which the body's box is grown [m].
    [[nodiscard]] JOSTLE_INLINE double reachOf(BodyIndex body) const {
        return restMargin / 2 + travel[body].farthest();
    }

    /// How deep the contact would be after the step if the bodies flew on without turning [m].
    [[nodiscard]] JOSTLE_INLINE double overshoot(const Contact& contact) const {
        return dot(cast<double>(contact.normal), travel[contact.a].shift - travel[contact.b].shift) - contact.gap;
    }

    /// Whether the contact's force would move its bodies by more than a graze within a step.
    [[nodiscard]] JOSTLE_INLINE bool bearsLoad(const Contact& contact) const {
        const auto moves = [&](const Body& body) {
            return body.moves() && squaredNorm(contact.force) * square(square(dt)) > square(kGraze * body.mass);
        };
        return moves(bodies[contact.a]) || moves(bodies[contact.b]);
    }

    /// Whether a contact that overshoots by `depth` would only stop bodies that are plainly about to miss each other.
    [[nodiscard]] JOSTLE_INLINE bool misses(const Contact& contact, double depth) const {
        const MovingPair pair{colliders[contact.a], colliders[contact.b], travel[contact.a], travel[contact.b],
                              smaller(kGraze, depth / 2)};
        return !bearsLoad(contact) && pair.passBy(cast<double>(contact.normal));
    }

    /// How far the contact's blow or overlap will move one of its bodies, if that is much farther than the body meant
    /// to go. Otherwise zero.
    [[nodiscard]] JOSTLE_INLINE Vec3 kickOn(BodyIndex body, const Contact& contact) const {
        const double least = kKickFactor * restMargin, toYield = (1 + contact.restitution) * overshoot(contact);
        if (toYield <= least) return {};
        const double mass = bodies[body].mass, otherMass = bodies[contact.a + contact.b - body].mass;
        const double length = otherMass == 0 ? toYield : toYield * otherMass / (mass + otherMass);
        const Vec3 shift = length * cast<double>(body == contact.a ? -contact.normal : contact.normal);
        const bool slight = norm(travel[body].shift + shift) <= least + kKickFactor * travel[body].distance;
        return mass == 0 || slight ? Vec3{} : shift;
    }

    /// The force that a pair is expected to bear, from its `old` contacts.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 leanOf(std::span<const Contact> old) const;

    /// For colliding a pair piece by piece. Its shape A is the ground.
    [[nodiscard]] JOSTLE_OUT_OF_LINE TouchQuery touchQueryOf(GroundedPair sides, std::span<const Contact> old,
                                                             const Footings* elsewhere) const;

    /// The touch is from the ground to the body.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Contact contactOf(GroundedPair pair, const Touch& touch,
                                                       const Surface& surface) const;
};

JOSTLE_INLINE void kick(Travel& travel, const Vec3& shift) {
    travel.shift += shift;
    travel.distance = norm(travel.shift);
}

/// Within one pair. The first to have an id keeps it.
JOSTLE_OUT_OF_LINE void makeFeaturesUnique(std::span<Contact> contacts);

/// Hands each of a pair's old forces on, so that it keeps its load when its points change.
JOSTLE_OUT_OF_LINE void inheritForces(std::span<const Body> bodies, std::span<const Contact> old,
                                      std::span<Contact> fresh);

/// Gives each of a pair's `fresh` contacts the Contact::point and age of the `old` one that it continues, or else a new
/// number. That comes from its feature, so a corner that lifts and lands again gets the same.
JOSTLE_OUT_OF_LINE void matchPoints(std::span<const Body> bodies, std::span<const Contact> old,
                                    std::span<Contact> fresh);

}  // namespace jostle
