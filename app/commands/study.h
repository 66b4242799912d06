#pragma once

#include "app/commands/commands.h"

namespace jostle::app {

/// The flags of `suite`, `sweep` and `merge`.
struct StudyOptions {
    std::optional<std::string> report, shard;
    bool restart = false;

    bool quick = false, list = false;
    std::vector<std::string> only;

    std::vector<std::string> vary;
    std::optional<std::string> seeds;

    std::vector<std::string> shardFiles;
};

// docs/suite.md describes them.
ExitStatus suiteCommand(const SimulationOptions& simulation, const StudyOptions& options);
ExitStatus sweepCommand(const std::string& sceneName, const SimulationOptions& simulation, const StudyOptions& options);
ExitStatus mergeCommand(const StudyOptions& options);

}  // namespace jostle::app
