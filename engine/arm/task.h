#pragma once

#include "engine/arm/servo.h"
#include "engine/state.h"

namespace jostle {

/// What an arm senses as a step begins.
struct ArmSenses {
    JointValues positions, speeds;
    std::optional<Load> load;
    bool heldBack = false;  ///< Something keeps the limb from where the controller wants it.
};

/// Does one step of pick and place. It advances the limb's reference in `next`, and sets ArmCommand::gripping.
void runTask(Linkage& linkage, const State& state, const ArmSenses& senses, const MotionLimits& limits, ArmState& arm,
             JointMotion& next);

/// Forgets the move that is under way, but not which transfer is due.
void interruptTask(ArmState& arm);

}  // namespace jostle
