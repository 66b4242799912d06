// Which runs a suite or a sweep consists of.
#pragma once

#include <map>

#include "app/commands/simulation_options.h"
#include "app/study/run_result.h"
#include "engine/io/scene.h"

namespace jostle::app {

struct Job {
    std::string scene;
    SimulationOptions options;
    Labels labels;
    int bundle = 0;      ///< Shards take bundles in turn. Runs whose times are compared share one, and so a machine.
    bool alone = false;  ///< It measures cost, so nothing runs beside it.
};

struct Plan {
    std::string kind;
    std::vector<std::string> words;  ///< Of the command, after the kind and apart from the simulation's flags.
    std::vector<Job> jobs;
    std::map<std::string, Scene> scenes;  ///< Those of the jobs, with any trained model from the flags.

    /// Loads the scene if it is new.
    void add(Job job);
};

/// `only` has names of scenarios or of families; none means all. Both throw InputError.
Plan planSuite(const SimulationOptions& options, bool quick, const std::vector<std::string>& only);

/// Each of `vary` is "KEY=A,B,...", and `seeds` is as in "0-9,20".
Plan planSweep(const std::string& scene, const SimulationOptions& options, const std::vector<std::string>& vary,
               const std::optional<std::string>& seeds);

}  // namespace jostle::app
