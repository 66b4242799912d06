#include "app/viewer/ui/editing.h"

namespace jostle::app {

void handleEditKeys(const Frame& /*frame*/) {}

bool FileWatch::poll(const SceneInfo& /*scene*/) { return false; }

}  // namespace jostle::app
