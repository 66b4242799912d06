#include "engine/arm/arm_control.h"

#include "engine/arm/arm.h"

namespace jostle {

bool addArm(Model& /*model*/, int /*robot*/, const std::string& /*toolName*/) { return false; }
void startArms(const Model& model, State& state) { state.arms.resize(model.arms.size()); }
void controlArms(const Model& /*model*/, State& /*state*/) {}
void commandArm(const SetArm& /*edit*/, const Model& /*model*/, State& /*state*/) {}

}  // namespace jostle
