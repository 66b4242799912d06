// Changes to the bodies that a scene does not list itself: a robot's and a crowd's.
#pragma once

#include "engine/io/reader/values.h"
#include "engine/model/robot.h"

namespace jostle::reader {

/// With which the names of its bodies and joints begin. It may be empty.
std::string prefixOf(const Model& model, const Robot& robot);

/// These set how a body's frame starts. The links that hang from it go along.
void setStartPose(Model& model, BodyIndex body, const Pose& pose);
void setStartVelocity(Model& model, BodyIndex body, const Twist& velocity);

/// Of a robot's hinge or slider that is at rest.
void setStartSpeed(Model& model, int joint, double speed);

/// The "overrides" of `owner`, for the model's bodies from `first` on. Their names have `prefix` in front.
void readOverrides(const JsonField& owner, BodyIndex first, const std::string& prefix, const NameTable& materials,
                   Model& model);

}  // namespace jostle::reader
