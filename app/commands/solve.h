#pragma once

#include <optional>
#include <string>

#include "app/commands/commands.h"

namespace jostle::app {

struct SolveOptions {
    std::string problem;
    std::optional<std::string> out;
    std::string method = "auto";
    double tolerance = 1e-8;
    int iterations = 0;     ///< See exact::Settings.
    double timeLimit = 60;  ///< Of processor time [s].
    bool curve = false;
};

/// Prints its result, and throws for input that it cannot use.
ExitStatus solveCommand(const SolveOptions& options);

}  // namespace jostle::app
