#include "app/viewer/ui/exporter.h"

namespace jostle::app {

void Exporter::build(const Frame& /*frame*/) {}
void Exporter::afterDraw(const Viewport& /*viewport*/, unsigned /*framebuffer*/) {}
void drawSaveMenu(const Frame& /*frame*/, const Rect& /*button*/) {}

}  // namespace jostle::app
