#pragma once

#include <span>
#include <vector>

#include "engine/learn/prior.h"
#include "engine/solver/sweep/packed.h"

namespace jostle {

/// A contact of two rigid bodies that is closing and has no force to start from.
struct NewContact {
    int batch = 0, slot = 0, lane = 0;
    int hub = 0, other = 0;                ///< Segments.
    sweep::Six<float> onHub{}, onOther{};  ///< Its normal row; that on the hub is negated.
    float response = 0;                    ///< Of its normal speed to its normal impulse [1/kg].
    float closing = 0;                     ///< With the older contacts' first guesses applied [m/s].

    std::array<float, kPriorFeatures> features{};  ///< [N s]
    Vec3f guess{};                                 ///< Along its axes, and inside its cone [N s].
    bool kept = false;
};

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
    void readRows(const sweep::Arrays& arrays);
    void shareBlows();
    static void describe(const sweep::Arrays& arrays, NewContact& contact, const Vec3f& gravityGain);

    /// Applies one feature of every contact as its impulse, to bodies at rest.
    void applyAll(int impulses);

    /// The speed at which that opens a contact [m/s].
    [[nodiscard]] float openingOf(const NewContact& contact) const;

    std::vector<NewContact> list_;
    std::vector<sweep::Six<float>> changes_;  ///< By segment.
    float leastSpeed_ = 0;
};

}  // namespace jostle
