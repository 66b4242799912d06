// What the viewer works out about a robot.
#pragma once

#include <vector>

#include "engine/model/robot.h"

namespace jostle::app {

/// A wheel turns at `perSpeed` v + `perTurn` w while its robot goes forward at v [m/s] and turns left at w [rad/s].
struct Wheel {
    int joint = 0;
    double perSpeed = 0, perTurn = 0;
};

/// Of a robot as it was loaded.
struct RobotFacts {
    double mass = 0;  ///< [kg]
    int degreesOfFreedom = 0;
    int arm = -1;               ///< Its place in Model::arms, if a controller drives it.
    std::vector<Wheel> wheels;  ///< Its level hinges with velocity motors, if its base floats.
};

RobotFacts factsOf(const Model& model, int robot);

/// The place in Model::robots of the robot that a body is a part of, or -1.
int robotOf(const Model& model, BodyIndex body);

/// A joint's two bodies, with each carrier replaced by the body that lies beyond it.
std::pair<BodyIndex, BodyIndex> shownEnds(const Model& model, const Joint& joint);

/// The body itself, or for a carrier the one that it carries.
BodyIndex shownBody(const Model& model, BodyIndex body);

/// The moving bodies, without carriers.
std::size_t movingBodyCount(const Model& model);

}  // namespace jostle::app
