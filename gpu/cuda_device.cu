#include <cuda_runtime.h>
#include <thrust/system/cuda/execution_policy.h>

#include <type_traits>

#include "gpu/cuda.h"
#include "gpu/thrust_device.h"

namespace jostle::gpu {
namespace {

/// Only there to be looked up: that fails on a card for which this build has no code.
__global__ void probe() {}

CudaStatus findCard() {
    int count = 0, driver = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaErrorInsufficientDriver) {
        cudaDriverGetVersion(&driver);
        if (driver == 0) return {false, "no NVIDIA driver for CUDA is installed"};
        return {false, "the NVIDIA driver is for CUDA " + std::to_string(driver / 1000) + ", and this build needs " +
                           std::to_string(CUDART_VERSION / 1000)};
    }
    if (error == cudaErrorNoDevice || (error == cudaSuccess && count == 0))
        return {false, "the driver sees no CUDA card"};
    cudaDeviceProp card{};
    const cudaError_t cardError = error == cudaSuccess ? cudaGetDeviceProperties(&card, 0) : error;
    if (cardError != cudaSuccess) return {false, std::string("CUDA did not start: ") + cudaGetErrorString(cardError)};

    cudaFuncAttributes attributes{};
    if (const cudaError_t codeError = cudaFuncGetAttributes(&attributes, probe); codeError != cudaSuccess) {
        return {false, std::string(card.name) + " cannot run this build's CUDA code: " + cudaGetErrorString(codeError)};
    }
    return {true, card.name};
}

}  // namespace

const CudaStatus& cudaStatus() {
    static const CudaStatus status = findCard();
    return status;
}

std::shared_ptr<SweepDevice> makeCudaDevice() {
    if (!cudaStatus().usable) throw DeviceError("CUDA is off: " + cudaStatus().description);
    // Launches queue on the default stream, and only copies wait for them.
    return std::make_shared<ThrustDevice<std::remove_const_t<decltype(thrust::cuda::par_nosync)>>>("CUDA");
}

}  // namespace jostle::gpu
