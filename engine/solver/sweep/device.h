#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/solver/sweep/packed.h"

namespace jostle {

/// Runs sweeps on one instruction set. Each does the same arithmetic in the same order, and gives the same bits.
class SweepDevice {
public:
    SweepDevice() = default;
    virtual ~SweepDevice() = default;
    SweepDevice(const SweepDevice&) = delete;
    SweepDevice& operator=(const SweepDevice&) = delete;
    SweepDevice(SweepDevice&&) = delete;
    SweepDevice& operator=(SweepDevice&&) = delete;

    /// Applies the first guess, sweeps, and returns the number of sweeps. Several threads may call it at once.
    virtual int run(const sweep::Arrays& arrays, const sweep::Settings& settings) = 0;
};

enum class InstructionSet : std::uint8_t {
    Scalar,  ///< The reference.
    Narrow,  ///< 128 bits: SSE2 or NEON.
    Avx2,
    Avx512,
};

std::string_view name(InstructionSet set);

/// Those that this processor runs, the widest last.
const std::vector<InstructionSet>& availableInstructionSets();

/// `set` must be available.
std::shared_ptr<SweepDevice> makeCpuDevice(InstructionSet set);

}  // namespace jostle
