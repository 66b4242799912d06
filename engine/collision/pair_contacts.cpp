#include "engine/collision/pair_contacts.h"

#include <algorithm>

#include "engine/collision/touches.h"

namespace jostle {

Contact Outset::contactOf(GroundedPair pair, const Touch& touch) const {
    const auto [a, b] = ordered(pair.ground, pair.body);
    return Prospect::contactOf(pair, touch, model.surfaceOf(bodies[a].material, bodies[b].material));
}

bool Outset::collidePiecewise(BodyPair pair, const Footings* elsewhere, std::vector<Contact>& out) const {
    const GroundedPair sides(bodies, pair);
    const std::span<const Contact> old = contactsOf(previous, pair);

    thread_local std::vector<Touch> touches;
    const bool mended = findTouches(touchQueryOf(sides, old, elsewhere), touches);
    for (const Touch& touch : touches) out.push_back(contactOf(sides, touch));
    const std::span<Contact> fresh = std::span(out).last(touches.size());
    makeFeaturesUnique(fresh);
    inheritForces(bodies, old, fresh);
    return mended;
}

std::span<const Contact> contactsOf(std::span<const Contact> contacts, BodyPair pair) {
    const auto run = std::ranges::equal_range(contacts, pair, {}, pairOf);
    return {run.begin(), run.end()};
}

void replaceContacts(std::span<const BodyPair> pairs, std::span<const Contact> fresh, std::vector<Contact>& contacts) {
    if (pairs.empty()) return;
    auto next = pairs.begin();
    std::erase_if(contacts, [&](const Contact& contact) {
        while (next != pairs.end() && *next < pairOf(contact)) ++next;
        return next != pairs.end() && *next == pairOf(contact);
    });
    // A merge from the back needs no second list.
    std::size_t kept = contacts.size(), added = fresh.size();
    contacts.resize(kept + added);
    while (added > 0) {
        Contact& place = contacts[kept + added - 1];
        place = kept > 0 && pairOf(contacts[kept - 1]) > pairOf(fresh[added - 1]) ? contacts[--kept] : fresh[--added];
    }
}

}  // namespace jostle
