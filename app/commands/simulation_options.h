#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/params.h"
#include "gpu/device_wish.h"

namespace jostle {
struct Scene;
}

namespace jostle::app {

/// The flags of every command that simulates. Parameter values stay as typed until applyTo() checks them.
struct SimulationOptions {
    std::optional<std::string> solver, substeps, iterations;
    std::vector<std::string> settings;        ///< "KEY=VALUE"
    std::optional<std::string> trainedModel;  ///< A file.
    std::string device = "auto";
    std::optional<double> seconds;
    std::optional<bool> floating;  ///< The base of a robot file that is opened alone; by default as the file suggests.
    int seed = 0;                  ///< See varyBySeed().
    int threads = 0;               ///< 0 is all cores.

    /// Lays the flags over a scene's parameters, `settings` last. Throws InputError, which names the flag.
    void applyTo(Params& params) const;

    /// The same, the trained model, the seed, and the settings "crowd.KEY=VALUE", which are an error in a scene with no
    /// crowd.
    void applyTo(Scene& scene) const;

    void applyTrainedModel(Scene& scene) const;

    /// For a scene that they were not typed with.
    [[nodiscard]] SimulationOptions withoutCrowdSettings() const;

    [[nodiscard]] gpu::DeviceWish deviceWish() const;

    /// Throws if a parameter is wrong or the device is missing, before any work is done.
    void check() const;
};

}  // namespace jostle::app
