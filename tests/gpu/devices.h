#pragma once

#include "engine/simulation.h"
#include "gpu/device.h"
#include "gpu/host/host_backend.h"

namespace jostle::test {

using Order = gpu::HostOptions::Order;

inline constexpr gpu::CpuShare kAlone{0, 0};

inline gpu::BackendMaker hostBackend(const gpu::HostOptions& options) {
    return [=] { return gpu::makeHostBackend(options); };
}

inline Simulation onHost(const Model& model, const Params& params = {}, const gpu::HostOptions& options = {},
                         const gpu::CpuShare& share = {}) {
    Simulation simulation(model, params);
    simulation.setDevice(gpu::makeDevice("emulated", "", hostBackend(options), share));
    simulation.setMeasured(true);
    return simulation;
}

}  // namespace jostle::test
