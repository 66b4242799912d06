#pragma once

#include "engine/io/robot/assembly.h"

namespace jostle::robot {

/// For a part that moves: the file's mass if a real body could have it, and otherwise the nearest thing that makes
/// sense.
Mass usableMass(const Part& part, const Link& head, Notes& notes);

}  // namespace jostle::robot
