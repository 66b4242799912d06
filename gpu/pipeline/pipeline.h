#pragma once

#include "engine/device.h"
#include "gpu/backend.h"

namespace jostle::gpu {

/// Which islands go to the CPU. An island's weight is the number of its bodies and constraints. Those with a tree go
/// whatever they weigh.
struct CpuShare {
    int mostWeight = 3072;  ///< Of one.
    int budget = 4096;      ///< For all in a step, so that the CPU seldom holds up the device.
};

/// A whole step on one back end.
std::unique_ptr<DeviceWorld> makePipeline(std::unique_ptr<Backend> backend, const CpuShare& share);

}  // namespace jostle::gpu
