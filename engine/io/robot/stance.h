// How a robot stands at the start: on what kind of base, and with its joints where.
#pragma once

#include <map>

#include "engine/io/robot/assembly.h"

namespace jostle::robot {

/// Whether a robot whose file does not say so is one that gets about: a loose object, or one on legs or wheels.
bool suggestsFloatingBase(const Assembly& assembly, Description& description);

/// The parts that are as low as any, to within a small share of the robot's size.
std::vector<int> lowestParts(const Assembly& assembly, std::span<const Pose> poses);

struct StartPose {
    std::vector<double> positions;                 ///< One for each joint.
    std::vector<std::pair<int, int>> overlapping;  ///< Parts of one tree that may touch, and overlap even so.
};

/// Inside the limits, and with no link inside another where a joint can help that. `given` positions stay, by their
/// joints' names; throws std::invalid_argument for one that cannot be.
StartPose findStartPose(const Assembly& assembly, Description& description, const std::map<std::string, double>& given);

}  // namespace jostle::robot
