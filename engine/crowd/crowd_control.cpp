#include "engine/crowd/crowd_control.h"

namespace jostle {

void startCrowd(const Model& /*model*/, State& /*state*/) {}
void steerCrowd(const Model& /*model*/, State& /*state*/, std::span<Wrench> /*loads*/) {}
void observeCrowd(const Model& /*model*/, State& /*state*/, const LastStep& /*step*/) {}
void retuneCrowd(const CrowdSettings& /*settings*/, Model& /*model*/, State& /*state*/) {}

}  // namespace jostle
