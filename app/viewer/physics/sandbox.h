#pragma once

#include <functional>

#include "app/viewer/physics/world.h"
#include "app/viewer/viewer.h"
#include "gpu/cuda.h"

namespace jostle::app {

/// The running scene, under one solver or both, and what commands do to it. It knows no clock and no window.
class Sandbox {
public:
    using DeviceMaker = std::function<std::shared_ptr<SweepDevice>()>;

    /// Loads the first scene. Throws InputError.
    explicit Sandbox(ViewerOptions options, DeviceMaker makeDevice = gpu::makeCudaDevice);

    /// A command that fails leaves a notice, and the running scene as it was.
    void apply(const Command& command);

    /// One step of every world. It pauses at the options' time limit, and for good if a world blows up.
    void step();

    /// Steps until `time` [s], or until it pauses.
    void runTo(double time);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] Snapshot snapshot() const;

private:
    /// Starts a run with what is kept of `current`. If it throws, nothing has changed.
    void load(const std::string& source, const Settings& current, bool restarting);
    void tryLoad(const Command& command);
    bool tryEdit(const Edit& edit);
    void noteInterference(const Command& command);

    /// Makes the worlds, their parameters and their device what the settings say.
    void followSettings();
    void arrangeWorlds();
    void chooseDevice();
    [[nodiscard]] Params paramsFor(SolverKind solver) const;

    void stepWorld(World& world);
    void giveUpDevice(const std::string& reason);
    void notify(Notice notice);

    [[nodiscard]] double time() const { return worlds_.front().simulation().time(); }
    [[nodiscard]] bool blownUp() const;

    /// Whether the last step ended nearer to `time` than the next one will.
    [[nodiscard]] bool reached(double time) const;

    ViewerOptions options_;
    DeviceMaker makeDevice_;
    std::shared_ptr<SweepDevice> device_;
    std::string deviceFailure_;

    std::shared_ptr<const SceneInfo> scene_;
    Settings settings_;
    std::vector<World> worlds_;
    std::array<History, kSolvers.size()> histories_;
    std::optional<double> pauseAt_;
    bool stopped_ = false;  ///< The pause was not the user's, so a new run ends it.
    std::optional<Notice> notice_;
    int notices_ = 0;
    int refusal_ = 0;  ///< The notice of the last edit that was refused. The next edit that is taken closes it.
    std::string interference_;
};

}  // namespace jostle::app
