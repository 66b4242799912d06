#include "engine/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#ifdef __SANITIZE_THREAD__
#include <future>
#endif

namespace jostle {

bool runsAlone() { return tbb::this_task_arena::max_concurrency() == 1; }

void runTasks(int count, void (*task)(const void* context, int index), const void* context) {
    if (runsAlone()) {
        for (int i = 0; i < count; ++i) task(context, i);
        return;
    }
#ifdef __SANITIZE_THREAD__
    // The sanitizer cannot see oneTBB synchronise, so it gets plain threads. They take turns, which puts neighbouring
    // tasks on different threads however they are scheduled.
    const int threads = std::min(count, tbb::this_task_arena::max_concurrency());
    const auto runShare = [=](int first) {
        for (int i = first; i < count; i += threads) task(context, i);
    };
    std::vector<std::future<void>> others;
    for (int first = 1; first < threads; ++first) others.push_back(std::async(std::launch::async, runShare, first));
    runShare(0);
    for (std::future<void>& other : others) other.get();
#else
    // Isolated, so that a thread waiting here takes up no outer task: that would hold up this loop's caller.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, [&](int i) { task(context, i); }); });
#endif
}

}  // namespace jostle
