#pragma once

#include <cstdint>

namespace jostle::gpu {

/// The values of --device.
enum class DeviceWish : std::uint8_t { Auto, Cpu, Cuda, Emulated };

}  // namespace jostle::gpu
