#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/interruption.h"
#include "app/commands/measured_run.h"
#include "app/viewer/viewer.h"
#include "engine/io/fclib/fclib.h"
#include "engine/io/names.h"
#include "engine/recording/recording.h"

namespace jostle::app {
namespace {

constexpr int kLeastSide = 64, kLargestSide = 8192;  ///< [pixels]
constexpr double kPictureTime = 3;                   ///< By then the opening scene has made its point [s].

void readSize(std::string_view text, ViewerOptions& viewer) {
    const auto readSide = [](std::string_view digits, int& side) {
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), side);
        return error == std::errc{} && end == digits.data() + digits.size() && side >= kLeastSide &&
               side <= kLargestSide;
    };
    const std::size_t x = text.find_first_of("xX");
    if (x == std::string_view::npos || !readSide(text.substr(0, x), viewer.width) ||
        !readSide(text.substr(x + 1), viewer.height)) {
        throw InputError(fmt::format("--size: must be WxH, as in 1600x900, with each from {} to {}, not {}.",
                                     kLeastSide, kLargestSide, inQuotes(text)));
    }
}

std::string knownOverlay(const std::string& typed) {
    const std::vector<std::string> names = overlayNames();
    const auto found = std::ranges::find_if(names, [&](const std::string& known) { return sameWord(known, typed); });
    if (found != names.end()) return *found;
    const std::vector<std::string_view> views(names.begin(), names.end());
    throw InputError(fmt::format("--overlay: unknown overlay {}.{} The overlays are: {}.", inQuotes(typed),
                                 didYouMean(typed, views), fmt::join(names, ", ")));
}

ViewerOptions viewerOptions(const SimulationOptions& simulation, const ViewOptions& options) {
    ViewerOptions viewer;
    if (options.scene && fclib::isProblemPath(*options.scene)) {
        fclib::read(*options.scene);  // A bad file is refused here, as a bad scene is.
        viewer.problem = options.scene;
    }
    viewer.scene = options.scene && !viewer.problem ? *options.scene : std::string(builtinScenes().front().name);
    viewer.applyFlags = [simulation](Scene& scene, bool opening) {
        // Flags for a crowd are a mistake only in the scene that they were typed with.
        (opening || scene.model.crowd ? simulation : simulation.withoutCrowdSettings()).applyTo(scene);
    };
    viewer.floating = simulation.floating;
    viewer.onSlowStart = [scene = viewer.scene] { printMessage(fmt::format("loading {} ...", scene)); };
    viewer.compare = options.compare || (!options.scene && !simulation.solver);
    viewer.device = simulation.deviceWish();
    viewer.threads = simulation.threads;
    viewer.at = options.at.value_or(0);
    viewer.seconds = simulation.seconds;
    if (options.historyMb) viewer.historyBudget = *options.historyMb * kMegabyte;
    if (options.size) readSize(*options.size, viewer);
    viewer.sizeGiven = options.size.has_value();
    viewer.budgetGiven = options.historyMb.has_value();
    viewer.warn = [](const std::string& warning) { printMessage("warning: " + warning); };
    viewer.interrupted = wasInterrupted;
    for (const std::string& overlay : options.overlays) viewer.overlays.push_back(knownOverlay(overlay));
    return viewer;
}

/// Creates an empty file whose name was free, here or else among the temporary files.
std::string claimPictureFile(const std::string& sceneName) {
    std::error_code ignored;
    for (const auto& folder : {std::filesystem::path(), std::filesystem::temp_directory_path(ignored)}) {
        for (int copy = 1; copy == 1 || errno == EEXIST; ++copy) {
            const std::string suffix = copy == 1 ? "" : fmt::format("-{}", copy);
            std::string path = folder / fmt::format("jostle-{}{}.png", sceneName, suffix);
            std::FILE* file = std::fopen(path.c_str(), "wx");
            if (file != nullptr && std::fclose(file) == 0) return path;
        }
    }
    throw InputError("no file can be made, here or among the temporary files");
}

/// The picture's path, or null if there can be none.
Json tryToSavePicture(const ViewerOptions& viewer) {
    const InterruptionHold hold;
    std::string path;
    try {
        path = claimPictureFile(viewer.scene);
        saveScreenshot(viewer, path);
        printMessage(fmt::format("saved a picture of the window at {:g} s: {}", viewer.at, path));
        return path;
    } catch (const std::runtime_error& error) {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
        printMessage(fmt::format("no picture: {}", error.what()));
        return nullptr;
    }
}

ExitStatus compareOffScreen(const SimulationOptions& simulation, ViewerOptions viewer) {
    const SolverComparison comparison = compareSolvers(viewer.scene, simulation);
    viewer.compare = true;
    if (viewer.at == 0) viewer.at = std::min(kPictureTime, comparison.optimizer.seconds);
    Json result = toJson(comparison);
    result["screenshot"] = tryToSavePicture(viewer);
    printResult(result);
    printMessage(toTable(comparison));
    return comparison.status();
}

}  // namespace

ExitStatus viewCommand(const SimulationOptions& simulation, const ViewOptions& options) {
    const ViewerOptions viewer = viewerOptions(simulation, options);
    const bool recorded = isRecordingFile(viewer.scene);
    if (recorded &&
        (simulation.solver || simulation.substeps || simulation.iterations || !simulation.settings.empty())) {
        printMessage(
            "warning: a recording plays as it was made, whatever parameters the flags set. Fork it to try others.");
    }
    if (options.screenshot) {
        refuseToOverwriteScene("--screenshot", *options.screenshot, viewer.problem.value_or(viewer.scene));
        saveScreenshot(viewer, *options.screenshot);
        printResult({{"screenshot", *options.screenshot}});
        return ExitStatus::Done;
    }
    try {
        const InterruptionHold hold;
        runViewer(viewer);
        return ExitStatus::Done;
    } catch (const DisplayError& error) {
        printMessage(fmt::format("cannot open a window: {}", error.what()));
    }
    if (options.scene) {
        std::string_view instead =
            recorded ? "`jostle replay --verify` checks a recording" : "`jostle run` measures a scene";
        if (viewer.problem) instead = "`jostle solve` solves a problem";
        printMessage(fmt::format("--screenshot OUT.png draws the window without a display, and {}.", instead));
        return ExitStatus::BadInput;
    }
    printMessage("comparing the solvers off screen instead.");
    return compareOffScreen(simulation, viewer);
}

}  // namespace jostle::app
