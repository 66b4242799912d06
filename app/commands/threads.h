#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

namespace jostle::app {

/// Calls work(), whose parallel loops then have so many threads; 0 is one for each core.
void runOnThreads(int threads, const auto& work) {
    if (threads == 0) threads = tbb::info::default_concurrency();
    // An arena alone never gets more threads than there are cores.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace jostle::app
