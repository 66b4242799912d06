#include "app/viewer/ui/panels.h"

namespace jostle::app {

void drawEditPanel(const Frame& /*frame*/) {}

}  // namespace jostle::app
