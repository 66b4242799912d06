#pragma once

#include <algorithm>
#include <optional>

#include "engine/math/scalar.h"
#include "engine/solver/bounce_threshold.h"
#include "engine/solver/sweep/packed.h"

namespace jostle {

/// The baseline pushes bodies apart no faster than this [m/s], as game engines do.
inline constexpr double kBaselinePushSpeed = 3;

/// A contact is reported to slip from this speed, at full scale [m/s]. It is 6 mm in a minute.
inline constexpr double kReportedSlip = 1e-4;

/// How a gap becomes the speed at which a contact may close. Lengths in metres.
struct GapLaw {
    double deadBand = 0;   ///< Gaps and overlaps within this count as none.
    double pushShare = 0;  ///< Of an overlap, to be undone in this pass.
    double deepest = 0;    ///< Deeper overlap is treated as this deep.

    /// A contact that carried load across a gap smaller than this closes it only by `pushShare`. The gap is the
    /// solver's own error, and slamming it shut would shake the stack.
    double heldGap = 0;

    /// How far the contact may close; negative if it must open.
    [[nodiscard]] JOSTLE_PORTABLE double allowance(double gap, bool loaded) const {
        const double beyond = gap - clamped(gap, -deadBand, deadBand);
        // An open one may close its whole gap, but for a ramp up from the band's edge. A branch would be a coin toss.
        const double choices[] = {smaller(gap, 2 * beyond), pushShare * larger(beyond, -deepest)};
        return choices[static_cast<int>(beyond <= static_cast<int>(loaded) * heldGap)];
    }
};

/// One solve over a group of islands: a substep's velocities, or the projection. The projection is the same problem
/// with no friction, no first guess, bodies at rest and a step of one second, so its "velocities" are displacements.
struct Pass {
    sweep::Friction friction = sweep::Friction::Cone;
    double h = 1;
    bool warmStart = false;
    bool followArcs = false;  ///< Aim joints at where their anchors will be, and not along their tangents.
    GapLaw law;
    GapLaw limitLaw;  ///< For joints' limits.

    /// A joint gives way at this share of the speed that its impulse would give its whole island.
    double jointGive = 0;
    double jointShare = 0;  ///< Of a joint's error, to be undone in this pass.
    BounceThreshold bounce{};
    float leastSlip = 0;  ///< The speed from which a contact is reported to slip [m/s].

    /// What the sweeps use in place of the round cone. The rows are still made for the cone, which Newton needs.
    std::optional<sweep::Friction> approximation{};
    sweep::Polygon polygon{};

    [[nodiscard]] JOSTLE_PORTABLE bool isProjection() const { return friction == sweep::Friction::None; }
};

}  // namespace jostle
