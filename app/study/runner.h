#pragma once

#include "app/study/journal.h"
#include "app/study/plan.h"

namespace jostle::app {

/// What a shard of the plan is, with no runs yet. `options` are the command's own.
Study outlineOf(const Plan& plan, const SimulationOptions& options, const Shard& shard);

/// Does the runs of the journal's shard that it lacks, `threads` at a time; 0 is one for each core.
void runPlan(const Plan& plan, Journal& journal, int threads);

}  // namespace jostle::app
