// What a robot that is opened alone gets round it.
#pragma once

#include "engine/io/robot/stance.h"
#include "engine/io/scene.h"

namespace jostle::robot {

struct Stage {
    double lift = 0;              ///< By which the robot is raised [m].
    std::optional<double> floor;  ///< Its height; none if the file has its own ground [m].
    SceneCamera camera;
};

Stage stageFor(const Description& description, const Assembly& assembly, const StartPose& start);

bool isGround(const Shape& shape);

}  // namespace jostle::robot
