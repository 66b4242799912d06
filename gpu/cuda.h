#pragma once

#include <memory>
#include <string>

namespace jostle {

class SweepDevice;

namespace gpu {

struct CudaStatus {
    bool usable = false;
    std::string description;  ///< The card's name, or why there is none to use.
};

/// Looks for a card once and remembers the answer.
const CudaStatus& cudaStatus();

/// Runs the optimizer's sweeps on the card. Throws DeviceError, naming CUDA and the cause, if there is none to use.
std::shared_ptr<SweepDevice> makeCudaDevice();

}  // namespace gpu
}  // namespace jostle
