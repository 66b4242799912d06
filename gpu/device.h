#pragma once

#include "gpu/pipeline/pipeline.h"

namespace jostle::gpu {

/// Each world on it gets a back end of its own.
std::shared_ptr<const Device> makeDevice(std::string key, std::string name, BackendMaker makeBackend,
                                         const CpuShare& share = {});

/// As Device::whyNot(), without starting one.
std::string_view whyNotOnGpu(const Model& model, const Params& params);

}  // namespace jostle::gpu
