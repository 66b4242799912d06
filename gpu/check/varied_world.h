#pragma once

#include "engine/model/model.h"

namespace jostle::gpu {

/// Has work for every program but the crowd's: all the shapes, seams, bounces, rolling resistance, joints with drives,
/// a path, and a tree and a heavy stack for the CPU.
Model variedWorld();

}  // namespace jostle::gpu
