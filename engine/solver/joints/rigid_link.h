#pragma once

#include <optional>
#include <span>

#include "engine/solver/context.h"
#include "engine/solver/joints/rows.h"
#include "engine/solver/pass.h"
#include "engine/solver/trees/on_coordinates.h"

namespace jostle {

/// A part of a joint, a Resistance or a GivenRow, on its way through one substep: into the packed arrays, and out into
/// the books.
class RigidLink {
public:
    /// Fills the link's rows and terms for the present poses and travel, and returns its first guess.
    JOSTLE_OUT_OF_LINE Vec3f pack(const SolveContext& context, const LinkSource& source, const Pass& pass,
                                  sweep::Link& link, std::span<sweep::Term> terms);

    /// Keeps the impulse as the next first guess. If it `acts` on the bodies, book() will use it too.
    JOSTLE_OUT_OF_LINE void unpack(const Problem& problem, const LinkSource& source, const Vec3f& impulse, double h,
                                   bool acts);

    /// After the bodies have moved: adds a joint's loads and work to its state. `share` is this substep's part of the
    /// step. Returns the kinetic energy that a Resistance took [J].
    [[nodiscard]] JOSTLE_OUT_OF_LINE double book(const SolveContext& context, const LinkSource& source, double h,
                                                 double share) const;

    /// The energy that its RowRole::Aids took, from the velocities after the solve [J].
    [[nodiscard]] JOSTLE_OUT_OF_LINE double aidLoss(const Twist& a, const Twist& b, double h) const;

private:
    JOSTLE_OUT_OF_LINE void bookJoint(const Joint& joint, const Vec3& rates, double h, double share,
                                      JointState& state) const;
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 ratesOf(const Twist& a, const Twist& b) const;

    RigidRows link_;
    std::optional<OnCoordinates> coordinates_;  ///< For a joint of a tree.
    Vec3 ratesBefore_, efforts_;
};

/// Whether the link is a limit that its joint has passed by more than `slack` [m].
JOSTLE_OUT_OF_LINE bool passesLimit(const SolveContext& context, const LinkSource& source, const Pass& projection,
                                    double slack);

}  // namespace jostle
