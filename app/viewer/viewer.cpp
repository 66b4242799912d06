#include "app/viewer/viewer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <future>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/viewer/frame_clock.h"
#include "app/viewer/physics/physics_thread.h"
#include "app/viewer/preferences.h"
#include "app/viewer/probe.h"
#include "app/viewer/ui/file_watch.h"
#include "app/viewer/ui/overlay_table.h"
#include "app/viewer/window.h"
#include "render/offscreen.h"

namespace jostle::app {
namespace {

/// More would take from physics the cores that it shares with a software renderer.
constexpr double kSoftwareFrameRate = 30;

/// Frames go on for this long after the last input, for tooltips to open and the picture to be refined.
constexpr std::chrono::seconds kLinger{1};

/// A window at rest still looks at the scene's files this often [s].
constexpr double kFileWatchPeriod = 0.2;

/// The first frame stays this long, or a stack would have fallen before anyone had seen it stand.
constexpr std::chrono::milliseconds kOpeningHold{700};

/// A load that takes longer gets a word on the terminal.
constexpr std::chrono::milliseconds kSlowStart{700};

constexpr std::chrono::milliseconds kProblemPoll{10};

/// Gives the system back what a closed scene took, which the C library would otherwise keep for good.
class HeapTrimmer {
public:
    /// Before threads start. A thread's own heap keeps up to 64 MB at its end, which no trim returns.
    static void useOneHeap() {
#ifdef __GLIBC__
        mallopt(M_ARENA_MAX, 1);
#endif
    }

    void afterFrameOf(int run) {
        frames_ = std::exchange(run_, run) == run ? frames_ + 1 : 0;
#ifdef __GLIBC__
        if (frames_ == kFramesToLetGo) malloc_trim(0);
#endif
    }

private:
    static constexpr int kFramesToLetGo = 3;  ///< Until then, the view may hold on to the old scene.
    int run_ = 0;
    std::int64_t frames_ = 0;
};

UiState initialState(const ViewerOptions& options, UiState state = {}) {
    state.problemAsked = options.problem;
    for (const std::string& name : options.overlays) {
        const OverlayInfo* overlay = findOverlay(name);
        if (overlay == nullptr) {
            throw InputError(
                fmt::format("there is no overlay \"{}\"; there are {}", name, fmt::join(overlayNames(), ", ")));
        }
        overlay->set(state, true);
    }
    return state;
}

Sandbox openFirstScene(const ViewerOptions& options) {
    auto loading = std::async(std::launch::async, [&] { return Sandbox(options); });
    if (loading.wait_for(kSlowStart) != std::future_status::ready && options.onSlowStart) options.onSlowStart();
    return loading.get();
}

/// Returns the preferences as the user leaves them.
Preferences runFrames(Window& window, PhysicsThread& physics, const UiState& state, const ViewerOptions& options) {
    Interface interface(state, [&](Command command) { physics.send(std::move(command)); });
    // A little over the display's rate, so that the limit never fights with its own pacing.
    FrameClock clock(render::isSoftwareRenderer() ? kSoftwareFrameRate : 1.1 * Window::refreshRate());
    FileWatch watch;
    HeapTrimmer trimmer;
    const auto reloads = [&] {
        const bool changed = !interface.exporter().active() && watch.poll(*physics.latest()->scene);
        if (changed) interface.send(Reload{});
        return changed;
    };
    const char* probe = std::getenv("JOSTLE_TEST_PROBE");
    Clock::time_point lastActive = Clock::now();
    bool started = false;

    while (!interface.exporter().mayClose() && !options.interrupted()) {
        std::this_thread::sleep_until(clock.nextFrame());
        if ((window.isMinimized() && !interface.exporter().active()) || Clock::now() - lastActive > kLinger) {
            clock.rest();
            while (!Window::waitForEvents(kFileWatchPeriod) && !reloads() && !options.interrupted()) continue;
            lastActive = Clock::now();
        }
        clock.tick(Clock::now());
        const bool anyInput = Window::takeInput();
        window.place();
        if (window.takeCloseRequest()) interface.exporter().askToClose();
        if (window.isMinimized() && !interface.exporter().active()) continue;
        if (auto path = window.takeDroppedFile()) interface.open(*path);

        reloads();
        const auto snapshot = physics.latest();
        window.setTitle(snapshot->scene->name + " - jostle");
        interface.build(*snapshot, window.displayScale(), clock.rate());
        interface.draw(0);
        window.present();
        trimmer.afterFrameOf(snapshot->scene->run);
        if (!std::exchange(started, true)) {
            physics.start(options.threads, kOpeningHold);
            clock.rest();
        }
        if (probe != nullptr) writeProbe(probe, *snapshot, interface, clock.rate());
        if (anyInput || !interface.atRest()) lastActive = Clock::now();
    }
    Preferences left{window.place(), interface.state(), physics.latest()->settings.historyBudget};
    window.hide();  // Physics may have a slow load to finish.
    return left;
}

render::Image drawOffScreen(Sandbox& sandbox, const ViewerOptions& options, UiState state) {
    const render::OffscreenContext context;
    render::Target target;
    target.bind(options.width, options.height, 0);
    withThreads(options.threads, [&] { sandbox.runTo(options.at); });

    const UiContext ui;
    const auto width = static_cast<float>(options.width), height = static_cast<float>(options.height);
    ImGui::GetIO().DisplaySize = {width, height};
    state.autoQuality = false;
    Interface interface(state, [&](const Command& command) { sandbox.apply(command); });
    // ImGui needs a few frames to settle sizes and scrolling. A large picture is the usual layout, sharper.
    const float scale = std::max(1.0F, std::min(width / 1600, height / 900));
    for (int frame = 0; frame < 4; ++frame) {
        withThreads(options.threads, [&] { sandbox.finishWork(); });
        interface.build(sandbox.snapshot(), scale, std::nullopt);
        while (interface.problem() != nullptr && interface.problem()->working())
            std::this_thread::sleep_for(kProblemPoll);
    }
    interface.draw(target.framebuffer());
    return render::readPixels(target.framebuffer(), options.width, options.height);
}

}  // namespace

std::vector<std::string> overlayNames() {
    std::vector<std::string> names(overlayTable().size());
    std::ranges::transform(overlayTable(), names.begin(), &OverlayInfo::key);
    return names;
}

void runViewer(const ViewerOptions& options) {
    HeapTrimmer::useOneHeap();
    std::vector<std::string> warnings;
    Preferences found = readPreferences(preferencesPath(), warnings);
    std::ranges::for_each(warnings, options.warn);
    found.ui = initialState(options, found.ui);
    if (options.sizeGiven) found.window = {options.width, options.height, {}, false};
    if (options.budgetGiven) found.historyBudget = options.historyBudget;
    ViewerOptions opening = options;
    opening.historyBudget = found.historyBudget;

    Sandbox sandbox = openFirstScene(opening);
    const UiContext ui;
    Window window(found.window, options.sizeGiven);
    withThreads(options.threads, [&] { sandbox.runTo(options.at); });
    PhysicsThread physics(std::move(sandbox));
    Preferences left;
    try {
        left = runFrames(window, physics, found.ui, options);
    } catch (const render::GlError& error) {
        throw DisplayError(error.what());
    }
    if (options.sizeGiven) left.window = found.window;
    try {
        savePreferences(preferencesPath(), found, left);
    } catch (const InputError& error) {
        options.warn(fmt::format("the settings are not saved. {}", error.what()));
    }
}

void saveScreenshot(const ViewerOptions& options, const std::string& path) {
    const UiState state = initialState(options);
    Sandbox sandbox(options);
    try {
        render::writePng(drawOffScreen(sandbox, options, state), path);
    } catch (const render::GlError& error) {
        throw DisplayError(error.what());
    }
}

}  // namespace jostle::app
