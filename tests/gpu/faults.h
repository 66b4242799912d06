// A host back end that breaks as a card can.
#pragma once

#include "gpu/check/relay.h"
#include "gpu/device.h"
#include "gpu/host/host_backend.h"

namespace jostle::test {

enum class Fault : std::uint8_t {
    OutOfMemory,  ///< That allocation and all later ones fail.
    Lost,         ///< That wait and all later calls fail.
    Wrong,        ///< It never sweeps, and does not say so.
};

class FaultyBackend final : public gpu::Relay {
public:
    /// `spared` calls of the kind succeed.
    FaultyBackend(Fault fault, int spared) : Relay(gpu::makeHostBackend()), fault_(fault), spared_(spared) {}

    void* allocate(Place place, std::size_t bytes) override {
        if (fault_ == Fault::OutOfMemory && spared_-- <= 0) throw DeviceError("CUDA: out of memory");
        return Relay::allocate(place, bytes);
    }

    void launch(gpu::Program program, const gpu::World& world, int width) override {
        if (fault_ != Fault::Wrong || program != gpu::Program::Sweep) Relay::launch(program, world, width);
    }

    void wait() override {
        if (fault_ == Fault::Lost && spared_-- <= 0) throw DeviceError("CUDA: the card fell off the bus");
        Relay::wait();
    }

private:
    Fault fault_;
    int spared_;
};

inline gpu::BackendMaker backendThatFails(Fault fault, int spared) {
    return [=] { return std::make_unique<FaultyBackend>(fault, spared); };
}

inline std::shared_ptr<const Device> deviceThatFails(Fault fault, int spared) {
    return gpu::makeDevice("cuda", "Faulty card", backendThatFails(fault, spared));
}

}  // namespace jostle::test
