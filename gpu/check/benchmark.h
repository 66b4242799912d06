#pragma once

#include <memory>

#include "engine/device.h"

namespace jostle::gpu {

/// Prints what a card takes for piles of 1,000 to 1,000,000 bodies, beside the CPU.
void benchmarkCard(const std::shared_ptr<const Device>& device);

/// The same up to 100,000, in processor time. False if time or memory grow faster than their targets allow.
bool benchmarkEmulation(const std::shared_ptr<const Device>& device);

}  // namespace jostle::gpu
