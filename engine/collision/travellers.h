#pragma once

#include <span>
#include <vector>

#include "engine/collision/pair_contacts.h"

namespace jostle {

/// What a body's contacts and joints say of its coming step.
struct Outlook {
    double sunk = 0;  ///< Its deepest overlap [m].
    bool moves = false, brisk = false;
    bool held = false;  ///< By a load or a joint, so that it does not fall freely.
    bool jointed = false;
    bool linked = false;   ///< To another body that moves.
    bool crowded = false;  ///< It is one of many that touch or tumble together, whose paths only a solver can tell.
    bool travels = false;  ///< Its path is to be followed.
};

/// Finds the bodies for which contacts made at the start of the step may be false or missing. False if there are none.
bool findTravellers(const Outset& outset, std::span<const BodyPair> pairs, std::span<const Contact> contacts,
                    std::vector<Outlook>& outlooks);

}  // namespace jostle
