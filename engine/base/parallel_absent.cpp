// Without oneTBB, all work is done on the caller's thread.
#include "engine/base/parallel.h"

namespace jostle {

bool runsAlone() { return true; }

void runTasks(int count, void (*task)(const void* context, int index), const void* context) {
    for (int i = 0; i < count; ++i) task(context, i);
}

}  // namespace jostle
