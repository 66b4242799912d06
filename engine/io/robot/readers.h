// These add what a file says to a description, and throw InputError if it cannot be used.
#pragma once

#include "engine/io/robot/description.h"
#include "engine/io/robot/robot_file.h"
#include "engine/io/robot/xml.h"

namespace jostle::robot {

void readUrdf(XmlFile& file, const RobotOptions& options, Description& out);
void readMjcf(XmlFile& file, Description& out);

}  // namespace jostle::robot
