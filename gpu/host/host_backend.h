// The card's pipeline and programs on the CPU, through Thrust's host back end. It tests them where there is no card.
#pragma once

#include <cstdint>

#include "gpu/backend.h"

namespace jostle::gpu {

struct HostOptions {
    /// None of them may change a result.
    enum class Order : std::uint8_t {
        Parallel,

        /// Each loop's items run in another order. Nothing is done until the pipeline waits for it, new memory holds
        /// rubbish, and scratch arrays lie apart.
        Shuffled,

        /// Several threads each run the whole program and meet after each loop, as a card's do. It throws DeviceError
        /// if they go different ways.
        Lockstep,
    };

    Order order = Order::Parallel;
    std::uint64_t seed = 0;

    /// Called after each program, whose World it may read.
    std::function<void(Program, const World&)> watch{};
};

std::unique_ptr<Backend> makeHostBackend(const HostOptions& options = {});

}  // namespace jostle::gpu
