#include "engine/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace jostle {

bool runsAlone() { return tbb::this_task_arena::max_concurrency() == 1; }

void runTasks(int count, void (*task)(const void* context, int index), const void* context) {
    if (runsAlone()) {
        for (int i = 0; i < count; ++i) task(context, i);
        return;
    }
    // Isolated, so that a thread waiting here takes up no outer task: that would hold up this loop's caller.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, [&](int i) { task(context, i); }); });
}

}  // namespace jostle
