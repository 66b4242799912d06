#include "app/viewer/ui/gizmo.h"

namespace jostle::app {

void Gizmo::mark(const Frame& /*frame*/, render::Picture& /*picture*/, float /*pixel*/) const {}

}  // namespace jostle::app
