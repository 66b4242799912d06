#pragma once

#include <filesystem>

#include "app/viewer/ui/interface.h"

namespace jostle::app {

/// For tests that drive the window: replaces a JSON file with what physics last published, and with where controls,
/// bodies and contacts lie on the screen. It is no public format.
void writeProbe(const std::filesystem::path& path, const Snapshot& snapshot, const Interface& interface,
                std::optional<FrameRate> frameRate);

}  // namespace jostle::app
