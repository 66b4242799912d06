// Stands for the CUDA back end in a build made without a toolkit.
#include "engine/solver/device_error.h"
#include "gpu/cuda.h"

namespace jostle::gpu {

const CudaStatus& cudaStatus() {
    static const CudaStatus status{false, "this build has no CUDA part (no toolkit was found when it was made)"};
    return status;
}

std::shared_ptr<SweepDevice> makeCudaDevice() { throw DeviceError("CUDA is off: " + cudaStatus().description); }

}  // namespace jostle::gpu
