#pragma once

#include "engine/io/robot/description.h"
#include "engine/io/robot/xml.h"

namespace jostle::robot {

/// Gives the child link of a <joint> its pose and its joints. Throws InputError.
void readUrdfJoint(const Element& element, Link& child, Description& out);

/// Call it for each <joint> once all are read.
void readUrdfMimic(const Element& element, Description& out);

}  // namespace jostle::robot
