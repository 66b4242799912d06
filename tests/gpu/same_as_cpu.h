#pragma once

#include <catch2/catch_test_macros.hpp>

#include "engine/solver/sweep/device.h"
#include "tests/engine/worlds.h"

namespace jostle::test {

/// The device must give the CPU's trajectory bit for bit, and stop its sweeps at the same places.
inline void checkAgainstCpu(const std::shared_ptr<SweepDevice>& device) {
    Params plain;
    plain.acceleration = false;
    plain.sweeps = 7;
    struct Trial {
        int across, steps;
        Params params;
    };
    // Small, then large and small again, so that the buffers grow and are reused.
    for (const Trial& trial : {Trial{4, 120, {}}, Trial{14, 12, {}}, Trial{3, 40, plain}}) {
        Simulation onCpu(busyWorld(trial.across), trial.params), onDevice = onCpu;
        onDevice.setDevice(device);
        for (int step = 0; step < trial.steps; ++step) {
            CAPTURE(trial.across, step);
            REQUIRE(onDevice.step().solve.sweeps == onCpu.step().solve.sweeps);
            REQUIRE(onDevice.stateHash() == onCpu.stateHash());
        }
    }
}

}  // namespace jostle::test
