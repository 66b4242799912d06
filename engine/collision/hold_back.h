#pragma once

#include <span>

#include "engine/model/model.h"

namespace jostle {

/// The last guard against tunnelling. A fast body that a blow sent where no contact was foreseen, and that has gone
/// through something, is put back where it struck that. It keeps its velocity and loses the rest of the step.
void holdBackTunnellers(const Model& model, std::span<const Pose> startPoses, std::span<const Twist> startVelocities,
                        std::span<Pose> poses, std::span<const Twist> velocities);

}  // namespace jostle
