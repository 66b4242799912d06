#pragma once

#include <vector>

#include "engine/collision/pair_contacts.h"

namespace jostle {

/// Makes the static and kinematic bodies that a body touches act as one piece of ground, without seams.
class GroundSeams {
public:
    void mend(const Outset& outset, std::span<const BodyPair> pairs, std::vector<Contact>& contacts);

private:
    /// The contacts of a body with one part of the ground.
    struct Stand {
        BodyIndex body, ground;
        std::span<const Contact> contacts;
    };

    static void mendUnder(const Outset& outset, std::span<const Stand> stands, std::vector<BodyPair>& pairs,
                          std::vector<Contact>& fresh);

    std::vector<char> moves_;  ///< By body.
    std::vector<int> groundCounts_;
    std::vector<Stand> stands_;
    std::vector<BodyPair> pairs_;
    std::vector<Contact> fresh_;
};

}  // namespace jostle
