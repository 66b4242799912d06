#include "gpu/host_device.h"

#include <atomic>

#include "tests/gpu/same_as_cpu.h"

using namespace jostle;

namespace {

/// Shows that the sweeps really went to the device.
class CountingDevice final : public SweepDevice {
public:
    int run(const sweep::Arrays& arrays, const sweep::Settings& settings) override {
        ++(arrays.friction == sweep::Friction::None ? projections : solves);
        return device_->run(arrays, settings);
    }

    std::atomic<int> solves = 0, projections = 0;

private:
    std::shared_ptr<SweepDevice> device_ = gpu::makeHostDevice();
};

}  // namespace

TEST_CASE("The CUDA kernels on the host back end give the CPU's trajectory") {
    const auto device = std::make_shared<CountingDevice>();
    test::checkAgainstCpu(device);
    CHECK(device->solves > 100);
    CHECK(device->projections > 10);
}
