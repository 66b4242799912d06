// What the stages of the contact finder share.
#pragma once

#include <span>
#include <vector>

#include "engine/collision/broad_phase.h"
#include "engine/collision/travel.h"
#include "engine/model/contact.h"

namespace jostle {

struct Footing;
struct Touch;

/// Bodies whose paths overlap by up to this much [m] may pass each other, as a box passes the seam in a tiled floor.
inline constexpr double kGraze = 1e-4;

inline BodyPair pairOf(const Contact& contact) { return {contact.a, contact.b}; }

/// A pair with the body that forces do not move, if it has one, as the ground.
struct GroundedPair {
    BodyIndex ground, body;

    GroundedPair(const Model& model, BodyPair pair)
        : ground(model.bodies[pair.b].moves() ? pair.a : pair.b), body(pair.a + pair.b - ground) {}
};

/// The bodies at the start of the step that contacts are made for.
struct Outset {
    const Model& model;
    std::span<const Pose> poses;
    std::span<const Twist> velocities;
    std::span<const Collider> colliders;
    std::span<const Travel> travel;
    std::span<const char> asleep;       ///< By body, or empty.
    std::span<const Contact> previous;  ///< Those of the step before.
    double restMargin;                  ///< For bodies that stand still [m].

    [[nodiscard]] bool sleeps(BodyPair pair) const {
        const auto still = [&](BodyIndex i) { return asleep[i] != 0 || model.bodies[i].isStatic(); };
        return !asleep.empty() && still(pair.a) && still(pair.b);
    }

    /// How deep the contact would be after the step if the bodies flew on without turning [m].
    [[nodiscard]] double overshoot(const Contact& contact) const {
        return dot(cast<double>(contact.normal), travel[contact.a].shift - travel[contact.b].shift) - contact.gap;
    }

    /// Whether the contact's force would move its bodies by more than a graze within a step.
    [[nodiscard]] bool bearsLoad(const Contact& contact) const {
        const auto moves = [&](const Body& body) {
            return body.moves() && squaredNorm(contact.force) * square(square(model.dt)) > square(kGraze * body.mass);
        };
        return moves(model.bodies[contact.a]) || moves(model.bodies[contact.b]);
    }

    /// The force that a pair is expected to bear, from its `old` contacts.
    [[nodiscard]] Vec3 leanOf(std::span<const Contact> old) const;

    /// The touch is from the ground to the body.
    [[nodiscard]] Contact contactOf(GroundedPair pair, const Touch& touch) const;

    /// Appends the pair's contacts piece by piece, with their warm starts. True if some lay on a seam.
    bool collidePiecewise(BodyPair pair, std::span<const Footing> elsewhere, std::vector<Contact>& out) const;
};

/// The pair's run in a sorted list.
std::span<const Contact> contactsOf(std::span<const Contact> contacts, BodyPair pair);

/// Calls visit(run) for each pair's run in a sorted list.
template <class Visit>
void forEachPair(std::span<const Contact> contacts, const Visit& visit) {
    for (std::size_t begin = 0, end = 0; begin < contacts.size(); begin = end) {
        while (end < contacts.size() && pairOf(contacts[end]) == pairOf(contacts[begin])) ++end;
        visit(contacts.subspan(begin, end - begin));
    }
}

/// Puts `fresh` in place of the contacts of `pairs`. All three are sorted.
void replaceContacts(std::span<const BodyPair> pairs, std::span<const Contact> fresh, std::vector<Contact>& contacts);

/// Within one pair. The first to have an id keeps it.
void makeFeaturesUnique(std::span<Contact> contacts);

/// Hands each of a pair's old forces on, so that it keeps its load when its points change.
void inheritForces(const Model& model, std::span<const Contact> old, std::span<Contact> fresh);

}  // namespace jostle
