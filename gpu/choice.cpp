#include "gpu/choice.h"

#include <algorithm>

#include "engine/simulation.h"
#include "gpu/device.h"
#include "gpu/host/host_backend.h"

namespace jostle::gpu {

bool gainsFromGpu(const Model& model) {
    return std::ranges::count_if(model.bodies, &Body::moves) >= kLeastBodiesForGpu;
}

DeviceChoice::DeviceChoice(DeviceWish wish, const Model& model, const Params& params, const CardFinder& findCard)
    : insists_(wish != DeviceWish::Auto) {
    if (wish == DeviceWish::Cuda && !findCard().device)
        throw DeviceError("--device cuda: CUDA cannot be used: " + findCard().description + ".");
    if (wish == DeviceWish::Cpu) {
        offReason_ = "--device cpu was given";
    } else if (const std::string_view refusal = whyNotOnGpu(model, params); !refusal.empty()) {
        offReason_ = refusal;
    } else if (wish == DeviceWish::Emulated) {
        device_ = emulatedDevice();
    } else if (!insists_ && !gainsFromGpu(model)) {
        offReason_ = "--device auto takes CUDA from " + std::to_string(kLeastBodiesForGpu) + " moving bodies";
    } else {
        device_ = findCard().device;
        if (!device_) offReason_ = findCard().description;
    }
}

StepReport DeviceChoice::step(Simulation& simulation) {
    try {
        return simulation.step();
    } catch (const DeviceError& error) {
        if (insists_) throw;
        offReason_ = "the GPU failed at step " + std::to_string(simulation.steps() + 1) + ": " + error.what();
        device_ = nullptr;
        failed_ = true;
        simulation.setDevice(nullptr);
        return simulation.step();
    }
}

const std::shared_ptr<const Device>& emulatedDevice() {
    static const std::shared_ptr<const Device> device =
        makeDevice("emulated", "Emulated GPU", [] { return makeHostBackend(); });
    return device;
}

}  // namespace jostle::gpu
