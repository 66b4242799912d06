#include "gpu/host_device.h"

#include <type_traits>

#include "gpu/thrust_device.h"

namespace jostle::gpu {

std::shared_ptr<SweepDevice> makeHostDevice() {
    return std::make_shared<ThrustDevice<std::remove_const_t<decltype(thrust::device)>>>("the host back end");
}

}  // namespace jostle::gpu
