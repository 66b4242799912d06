// What --device means.
#pragma once

#include <functional>

#include "gpu/card.h"
#include "gpu/device_wish.h"

namespace jostle {
class Simulation;
}

namespace jostle::gpu {

/// DeviceWish::Auto takes the card from so many moving bodies. It is an estimate; the GPU check prints a card's own.
inline constexpr int kLeastBodiesForGpu = 10000;

bool gainsFromGpu(const Model& model);

using CardFinder = std::function<const Card&()>;

/// Where one simulation runs, and why not on the GPU.
class DeviceChoice {
public:
    DeviceChoice() = default;

    /// Throws DeviceError if a device was asked for by name and there is none. The card is looked for only if it is
    /// wanted.
    DeviceChoice(DeviceWish wish, const Model& model, const Params& params, const CardFinder& findCard = card);

    /// Null for the CPU.
    [[nodiscard]] const std::shared_ptr<const Device>& device() const { return device_; }

    /// "cpu", or the device's.
    [[nodiscard]] std::string_view key() const { return device_ ? device_->key() : "cpu"; }

    /// Empty if there is a device.
    [[nodiscard]] const std::string& offReason() const { return offReason_; }

    /// Whether step() has given up the device.
    [[nodiscard]] bool failed() const { return failed_; }

    /// Steps a simulation that is on device(). If that fails, the step is taken on the CPU, as are all later ones. But
    /// if it was asked for by name, this throws DeviceError.
    StepReport step(Simulation& simulation);

private:
    std::shared_ptr<const Device> device_;
    std::string offReason_;
    bool insists_ = false, failed_ = false;
};

/// The card's pipeline on the CPU. In a build without Thrust, its steps throw DeviceError.
const std::shared_ptr<const Device>& emulatedDevice();

}  // namespace jostle::gpu
