#pragma once

#include "engine/solver/joints/parts.h"
#include "engine/solver/joints/rows.h"
#include "engine/solver/pass.h"

namespace jostle {

/// A joint at the start of a substep, in the world frame.
struct JointView {
    const Joint& joint;
    const JointState& state;
    const Pass& pass;
    RigidEnd a, b;

    double lever = 0;                        ///< For its angular rows [m].
    double inverseMass = 0;                  ///< The sum of both bodies'.
    double linearGive = 0, angularGive = 0;  ///< Compliances of its rigid rows.
    double elapsed = 0;                      ///< Of the step [s].
    bool isCoordinate = false;  ///< Of a tree. Its rows then act on that coordinate itself, and follow no arcs.
    double closingShare = 0;    ///< Of the error of what it holds, to be undone in this pass.
    double leaderPosition = 0;  ///< For its coupling.

    Vec3 armA{}, armB{};  ///< From each centre of mass to its anchor.
    Vec3 offset{};        ///< From a's anchor to b's.
    Mat3 axesA{};         ///< a's joint frame.
    Vec3 axisB{};         ///< The x axis of b's.
    Quat turn{};          ///< b's joint frame in a's.

    /// Fills in the second group from the first.
    JOSTLE_OUT_OF_LINE void place();

    /// From a's anchor towards b's; where they coincide, the z axis of a's joint frame.
    [[nodiscard]] JOSTLE_OUT_OF_LINE Vec3 direction() const;
};

/// The rows of one part. In a projection, only those that hold positions.
JOSTLE_OUT_OF_LINE RigidRows jointRows(const JointView& view, int part);

}  // namespace jostle
