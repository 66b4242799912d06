#pragma once

#include <span>
#include <vector>

#include "engine/solver/guess_formulas.h"

namespace jostle {

using sweep::NewContact;

/// Gives the new contacts in a group's packed arrays a first guess.
class NewContacts {
public:
    /// Returns whether any contact without an impulse would close at over `leastSpeed` [m/s] in free flight.
    bool find(const sweep::Arrays& arrays, float leastSpeed);

    /// The arrays' velocities must be those of their impulses, and stay so. A guess is kept only if it leaves its
    /// contact nearer to its law than none does. `gravityGain` is gravity times the substep [m/s].
    void guess(const sweep::Arrays& arrays, const PriorWeights& weights, const Vec3f& gravityGain);

    [[nodiscard]] std::span<const NewContact> list() const { return list_; }

private:
    void shareBlows();

    /// Applies one feature of every contact as its impulse, to bodies at rest.
    void applyAll(int impulses);

    std::vector<NewContact> list_;
    std::vector<sweep::Segment> changes_;  ///< By segment.
    float leastSpeed_ = 0;
};

}  // namespace jostle
