#include "engine/collision/ground_seams.h"

#include <algorithm>
#include <utility>

#include "engine/base/stable_sort.h"
#include "engine/collision/stands.h"

namespace jostle {

void GroundSeams::mendUnder(const Outset& outset, std::span<const Stand> stands, std::vector<BodyPair>& pairs,
                            std::vector<Contact>& fresh) {
    const auto standAt = [&](int i) { return stands[i].contacts; };
    forHiddenStands(outset, stands[0].body, sizeOf(stands), standAt, [&](int i, const Footings& footings) {
        const BodyPair pair = pairOf(stands[i].contacts[0]);
        const std::size_t before = fresh.size();
        if (outset.collidePiecewise(pair, &footings, fresh)) {
            pairs.push_back(pair);
        } else {
            fresh.resize(before);
        }
    });
}

void GroundSeams::mend(const Outset& outset, std::span<const BodyPair> pairs, std::vector<Contact>& contacts) {
    moves_.resize(outset.model.bodies.size());
    std::ranges::transform(outset.model.bodies, moves_.begin(), &Body::moves);
    if (std::ranges::count(moves_, 0) < 2) return;
    const auto forGroundPairs = [&](const auto& visit) {
        for (const BodyPair& pair : pairs) {
            if (moves_[pair.a] != moves_[pair.b]) visit(pair, moves_[pair.a] != 0 ? pair.a : pair.b);
        }
    };
    groundCounts_.assign(moves_.size(), 0);
    forGroundPairs([&](BodyPair /*pair*/, BodyIndex body) { ++groundCounts_[body]; });
    stands_.clear();
    forGroundPairs([&](BodyPair pair, BodyIndex body) {
        if (groundCounts_[body] < 2 || outset.sleeps(pair)) return;
        const std::span<const Contact> run = contactsOf(contacts, pair);
        if (!run.empty()) stands_.push_back({body, pair.a + pair.b - body, run});
    });
    std::ranges::sort(stands_, {}, [](const Stand& stand) { return std::pair(stand.body, stand.ground); });

    pairs_.clear();
    fresh_.clear();
    for (std::size_t begin = 0, end = 0; begin < stands_.size(); begin = end) {
        while (end < stands_.size() && stands_[end].body == stands_[begin].body) ++end;
        if (end - begin > 1) mendUnder(outset, std::span(stands_).subspan(begin, end - begin), pairs_, fresh_);
    }
    std::ranges::sort(pairs_);
    sortStably(fresh_, pairOf);
    replaceContacts(pairs_, fresh_, contacts);
}

}  // namespace jostle
