#pragma once

#include "app/commands/simulation_options.h"
#include "app/study/run_result.h"

namespace jostle::app {

/// Runs a scene on the calling thread alone, so that others can run beside it, and times it by that thread's processor
/// time. The memory is weighed only if the run is `alone` in the process.
RunResult runTrial(Scene scene, const SimulationOptions& options, bool alone);

}  // namespace jostle::app
