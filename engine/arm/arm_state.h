#pragma once

#include <string_view>

#include "engine/arm/arm_command.h"

namespace jostle {

struct ArmState {
    ArmCommand command;
    std::vector<double> positions;  ///< Where the controller now wants each of Robot::joints.
    bool targetInReach = true;

    std::string_view phase;  ///< Of the task, for display.
    int cycles = 0, drops = 0;
};

}  // namespace jostle
