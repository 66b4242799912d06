#pragma once

#include <span>
#include <vector>

#include "engine/model/model.h"

namespace jostle {

struct Passage {
    BodyIndex body = 0, through = 0;
};

/// The first thing that each of the sorted `suspects` went through, or deep into, in the step between these states.
/// Neither a straight path nor one ricochet could have taken it round that.
std::vector<Passage> findPassages(const Model& model, std::span<const Pose> startPoses,
                                  std::span<const Twist> startVelocities, std::span<const Pose> poses,
                                  std::span<const Twist> velocities, std::span<const int> suspects);

/// The last guard against tunnelling. A fast body that a blow sent where no contact was foreseen, and that has gone
/// through something, is put back where it struck that. It keeps its velocity and loses the rest of the step.
void holdBackTunnellers(const Model& model, std::span<const Pose> startPoses, std::span<const Twist> startVelocities,
                        std::span<Pose> poses, std::span<const Twist> velocities);

}  // namespace jostle
