// One contact's way into the sweeps and out again, for the CPU and for a card.
#pragma once

#include <limits>

#include "engine/solver/contact_velocity.h"
#include "engine/solver/pass.h"
#include "engine/solver/sweep/review.h"

namespace jostle {

/// A body's entries in the two tables of sweep::Scales.
JOSTLE_INLINE void storeScale(const Motion& motion, sweep::Segment& firstAxes, sweep::Segment& lastAxis) {
    const auto axis = [&](int k) { return cast<float>(motion.rootInverseMoments[k] * motion.rotation.column[k]); };
    firstAxes.value = {axis(0), axis(1)};
    lastAxis.value = {axis(2), {static_cast<float>(motion.rootInverseMass), 0, 0}};
}

template <bool Projection>
class ContactReader {
public:
    JOSTLE_INLINE explicit ContactReader(const Pass& pass)
        : law_(pass.law), h_(pass.h), perH_(1 / pass.h), guessTime_(pass.warmStart ? static_cast<float>(pass.h) : 0) {}

    /// At the bodies' present poses and travel. `hubIsB` is 0 or 1.
    [[nodiscard]] JOSTLE_INLINE sweep::HubContact<float> read(const Bodies& bodies, const Contact& contact,
                                                              int hubIsB) const {
        const ContactGeometry at = bodies.locate(contact);
        const double gap = Projection ? bodies.gapToProject(contact, at.gap) : at.gap;
        const Vec3f& force = contact.force;
        const bool loaded = std::fabs(force.x) + std::fabs(force.y) + std::fabs(force.z) > 0;
        Vec3 bias = law_.allowance(gap, loaded) * perH_ * at.normal;
        if constexpr (!Projection) bias += freeVelocity(bodies, contact, at, h_);
        const auto sign = static_cast<float>(1 - 2 * hubIsB);
        const Vec3f arms[] = {cast<float>(at.armA), cast<float>(at.armB)};
        return {sign * contact.normal,
                {arms[hubIsB], arms[1 - hubIsB]},
                sign * cast<float>(bias),
                sign * guessTime_ * force,
                contact.friction};
    }

private:
    GapLaw law_;
    double h_, perH_;
    float guessTime_;
};

static_assert(sweep::kOpen == static_cast<int>(ContactState::Open) &&
              sweep::kStick == static_cast<int>(ContactState::Stick) &&
              sweep::kSlip == static_cast<int>(ContactState::Slip) &&
              sweep::kUnconverged == static_cast<int>(ContactState::Unconverged));

/// Writes one substep's answers into the contacts.
struct ContactWriter {
    const Problem& problem;
    bool warmStart, first;
    float share;  ///< The substep's part of the step.

    /// Null if nobody asks for it.
    [[nodiscard]] JOSTLE_PORTABLE ContactOutcome* outcomeOf(const Contact& contact) const {
        return problem.outcomes.empty() ? nullptr : &problem.outcomes[&contact - problem.contacts.data()];
    }

    JOSTLE_PORTABLE void noteForce(Contact& contact, const Vec3f& force) const {
        if (ContactOutcome* outcome = outcomeOf(contact); outcome != nullptr && first && warmStart) {
            outcome->predicted = contact.force;
        }
        contact.force = force;
        contact.meanForce = (first ? Vec3f{} : contact.meanForce) + share * force;
    }

    JOSTLE_PORTABLE void noteReview(Contact& contact, const sweep::Review<float>& review) const {
        constexpr int kOldest = std::numeric_limits<decltype(contact.age)>::max();
        const auto state = static_cast<ContactState>(static_cast<int>(review.state));
        const int loaded = static_cast<int>(state != ContactState::Open);
        contact.age = static_cast<std::uint16_t>(loaded * smaller(contact.age + 1, kOldest));
        if (ContactOutcome* outcome = outcomeOf(contact)) {
            outcome->slip = review.slip;
            outcome->residual = review.residual;
            outcome->state = state;
        }
    }
};

}  // namespace jostle
