#include "app/viewer/ui/panels.h"

namespace jostle::app {

void drawEventsPanel(const Frame& /*frame*/) {}

}  // namespace jostle::app
