// What the stages of the contact finder share.
#pragma once

#include <span>
#include <vector>

#include "engine/collision/broad_phase.h"
#include "engine/collision/prospect.h"

namespace jostle {

/// What the CPU's finder knows beside that.
struct Outset : Prospect {
    const Model& model;
    std::span<const Twist> velocities;
    std::span<const char> asleep;       ///< By body, or empty.
    std::span<const Contact> previous;  ///< Those of the step before.

    [[nodiscard]] bool sleeps(BodyPair pair) const {
        const auto still = [&](BodyIndex i) { return asleep[i] != 0 || model.bodies[i].isStatic(); };
        return !asleep.empty() && still(pair.a) && still(pair.b);
    }

    /// The touch is from the ground to the body.
    [[nodiscard]] Contact contactOf(GroundedPair pair, const Touch& touch) const;

    /// Appends the pair's contacts piece by piece, with their warm starts. True if some lay on a seam.
    bool collidePiecewise(BodyPair pair, const Footings* elsewhere, std::vector<Contact>& out) const;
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

}  // namespace jostle
