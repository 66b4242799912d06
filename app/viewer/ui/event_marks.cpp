#include "app/viewer/ui/event_marks.h"

namespace jostle::app {

void drawEventMarks(const Frame& /*frame*/, const Rect& /*lane*/, double /*from*/, double /*to*/) {}
void goToNextEvent(const Frame& /*frame*/, int /*direction*/) {}
void showEventStop(const Frame& /*frame*/, const EventStop& /*stop*/) {}

}  // namespace jostle::app
