#include "app/viewer/physics/background.h"

#include <tbb/task_arena.h>

namespace jostle::app {

void runAlone(const std::function<void()>& work) { tbb::task_arena(1).execute(work); }

}  // namespace jostle::app
