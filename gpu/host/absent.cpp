// Stands for the host back end in a build made without Thrust.
#include "engine/device.h"
#include "gpu/host/host_backend.h"

namespace jostle::gpu {

std::unique_ptr<Backend> makeHostBackend(const HostOptions& /*options*/) {
    throw DeviceError("this build cannot emulate a GPU (Thrust was not found when it was made)");
}

}  // namespace jostle::gpu
