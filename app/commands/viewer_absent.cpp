// Stands for the viewer in a build made without it.
#include "app/viewer/viewer.h"

namespace jostle::app {
namespace {

constexpr const char* kReason = "this build has no viewer (it was made with JOSTLE_VIEWER=OFF)";

}  // namespace

std::vector<std::string> overlayNames() { return {}; }

void runViewer(const ViewerOptions& /*options*/) { throw DisplayError(kReason); }

void saveScreenshot(const ViewerOptions& /*options*/, const std::string& /*path*/) { throw DisplayError(kReason); }

}  // namespace jostle::app
