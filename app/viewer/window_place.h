#pragma once

#include <array>
#include <optional>

namespace jostle::app {

struct WindowPlace {
    int width = 1600, height = 900;            ///< At a display scale of 1, and while it is not maximised.
    std::optional<std::array<int, 2>> corner;  ///< On the desktop; none leaves it to the window manager.
    bool maximized = false;
};

}  // namespace jostle::app
