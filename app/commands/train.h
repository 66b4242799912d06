#pragma once

#include "app/commands/commands.h"

namespace jostle::app {

struct TrainOptions {
    std::string out = "jostle-model.json";
    std::optional<std::uint32_t> seed;
    std::optional<int> cases;
    int threads = 0;  ///< 0 is all cores.

    /// A CSV file of drop tests, to fit instead of training anew, and the model that they go into.
    std::optional<std::string> measurements, from;
};

ExitStatus trainCommand(const TrainOptions& options);

}  // namespace jostle::app
