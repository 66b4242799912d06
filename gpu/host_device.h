#pragma once

#include <memory>

#include "engine/solver/sweep/device.h"

namespace jostle::gpu {

/// The CUDA back end's buffers, launches and kernels on Thrust's host back end, for testing them without a card.
std::shared_ptr<SweepDevice> makeHostDevice();

}  // namespace jostle::gpu
