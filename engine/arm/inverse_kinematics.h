#pragma once

#include "engine/arm/linkage.h"

namespace jostle {

struct IkSolution {
    JointValues positions;  ///< Within the limits.
    double distance = 0;    ///< Left between the tool and the target [m].
    double angle = 0;       ///< [rad]

    [[nodiscard]] bool hasPosition() const { return distance < 1e-4; }
    [[nodiscard]] bool hasPose() const { return hasPosition() && angle < 1e-3; }
};

/// How much the motions that leave the tool in place are used to bring the arm nearer to its starting posture.
enum class Posture : std::uint8_t {
    Drift,   ///< In proportion to the tool's own move, so a target that moves smoothly gives joints that do.
    Settle,  ///< As far as they go.
};

/// Damped least squares from `seed`. It finds a local minimum of the error in position and orientation together.
IkSolution solvePose(Linkage& linkage, const Pose& target, JointValues seed, Posture posture);

/// The same pose, with each hinge that can turn that far moved by whole turns to be nearest to `near`.
JointValues unwound(const Linkage& linkage, JointValues positions, const JointValues& near);

/// As solvePose() with a drifting posture, but what cannot be had is taken from the orientation first. So an arm of
/// few joints still gets to a point, and a target out of reach is pointed at.
IkSolution comeNear(Linkage& linkage, const Pose& target, const JointValues& seed);

}  // namespace jostle
