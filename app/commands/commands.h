#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/simulation_options.h"

namespace jostle::app {

enum class ExitStatus : std::uint8_t { Done = 0, Failed = 1, BadInput = 2 };

struct RunOptions {
    std::optional<std::string> trajectory;
    std::int64_t every = 1;
    std::optional<std::string> record;
    std::optional<std::string> fclib{};
    std::string fclibStep = "last";  ///< Or "busiest".
};

struct ViewOptions {
    std::optional<std::string> scene;  ///< None opens the first built-in scene, with both solvers.
    bool compare = false;
    std::optional<std::string> screenshot;
    std::optional<double> at;
    std::optional<std::string> size;  ///< "WxH"
    std::vector<std::string> overlays;
    std::optional<std::size_t> historyMb;
};

// Each prints its result, and throws for input that it cannot use. docs/commands.md describes them.
ExitStatus scenesCommand();
ExitStatus infoCommand(const std::string& sceneName, std::optional<bool> floating);
ExitStatus runCommand(const std::string& sceneName, const SimulationOptions& simulation, const RunOptions& options);
ExitStatus checkCommand(const std::string& sceneName, const SimulationOptions& simulation);
ExitStatus compareCommand(const std::string& sceneName, const SimulationOptions& simulation);
ExitStatus viewCommand(const SimulationOptions& simulation, const ViewOptions& options);
ExitStatus replayCommand(const SimulationOptions& simulation, const ViewOptions& options);
ExitStatus verifyCommand(const std::string& path, const SimulationOptions& simulation);

}  // namespace jostle::app
