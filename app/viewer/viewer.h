#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/viewer/physics/commands.h"
#include "gpu/device_wish.h"

namespace jostle::app {

struct ViewerOptions {
    /// A built-in scene's name or a file.
    std::string scene;
    /// Applies the command line's flags to every scene that the viewer loads, and is told whether it is the first.
    std::function<void(Scene&, bool opening)> applyFlags;
    /// The base of the first scene, if that is a robot's file.
    std::optional<bool> floating;
    /// Called once if the first scene is slow to load, as there is no window yet to say so.
    std::function<void()> onSlowStart;
    /// For what goes wrong with the user's settings.
    std::function<void(const std::string&)> warn;
    /// Asked between frames. The window then closes without a question.
    std::function<bool()> interrupted;
    bool compare = false;
    gpu::DeviceWish device = gpu::DeviceWish::Auto;  ///< Auto chooses for each scene, until the user does.
    int threads = 0;                                 ///< For physics; 0 is all cores.
    int width = 1600, height = 900;
    bool sizeGiven = false, budgetGiven = false;  ///< Otherwise a window takes these from the user's settings.
    double at = 0;                                ///< Simulated time to reach before the first frame [s].
    std::optional<double> seconds;                ///< Simulated time at which the window pauses.
    std::vector<std::string> overlays;
    std::optional<std::string> problem;  ///< An FCLIB file to show over the scene, which then starts paused.
    std::size_t historyBudget = kDefaultHistoryBudget;  ///< [bytes]
};

/// There is no display, or no OpenGL to draw with. The message says which.
struct DisplayError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The names that ViewerOptions::overlays takes.
std::vector<std::string> overlayNames();

/// Opens the window as the user left it, and returns when it closes. Throws InputError for the first scene, or
/// DisplayError.
void runViewer(const ViewerOptions& options);

/// Draws the whole window, panels included, into a PNG file. Needs no display, and takes no settings.
/// Throws as runViewer() does.
void saveScreenshot(const ViewerOptions& options, const std::string& path);

}  // namespace jostle::app
