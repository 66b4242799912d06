#pragma once

#include <array>
#include <span>

#include "engine/math/pose.h"
#include "engine/model/body_index.h"

namespace jostle {

/// An impulse [N s] and its moment about a body's centre of mass, in the world frame.
using Blow = Twist;

struct VelocityChange {
    BodyIndex body = 0;
    Twist twist;
};

/// How two jointed bodies answer blows, with their joints holding.
class JointedResponse {
public:
    /// The changes of the two bodies' velocities.
    [[nodiscard]] virtual std::array<Twist, 2> effect(const std::array<Blow, 2>& blows) const = 0;

    /// Those of all the bodies that move.
    virtual std::span<const VelocityChange> changes(const std::array<Blow, 2>& blows) = 0;

protected:
    ~JointedResponse() = default;
};

}  // namespace jostle
