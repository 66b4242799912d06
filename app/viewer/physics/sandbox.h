#pragma once

#include <filesystem>
#include <functional>

#include "app/viewer/physics/background.h"
#include "app/viewer/physics/frame_source.h"
#include "app/viewer/viewer.h"
#include "engine/device.h"

namespace jostle::app {

class Branch;
class LiveRun;
class Playback;
class RecordingJob;

/// The open scene or recording, and what commands do to it. It knows no window, and no result depends on the clock.
class Sandbox {
public:
    /// It throws DeviceError if there is none. By default it gives the one that the options name, or else the card.
    using DeviceMaker = std::function<std::shared_ptr<const Device>()>;

    /// Loads the first scene. Throws InputError.
    explicit Sandbox(ViewerOptions options, DeviceMaker makeDevice = {});
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    Sandbox(Sandbox&&) noexcept;
    Sandbox& operator=(Sandbox&&) noexcept;

    /// A command that fails leaves a notice, and the run as it was. One that needs the end of a seek waits for it.
    void apply(const Command& command);

    /// Goes to the next frame. It pauses at the options' time limit, at an event that the settings name, at a blow-up
    /// and at the end of a recording.
    void step();

    /// Steps until `time` [s], or until it pauses.
    void runTo(double time);

    /// Goes on with a seek or a trace for about that long, and notices a save or a check that has ended.
    void work(Clock::duration slice);

    /// Returns when it is no longer busy.
    void finishWork();

    [[nodiscard]] bool seeking() const { return source_->seeking(); }
    [[nodiscard]] bool hasWork() const { return source_->hasWork(); }
    [[nodiscard]] bool busy() const {
        return hasWork() || saving_ || exporting_ || checking_ || (mayCheck() && !check_);
    }

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] Snapshot snapshot() const;

private:
    using FileStamps = std::vector<std::filesystem::file_time_type>;

    void obey(const Command& command);
    void seek(const Command& command);
    void stepTo(std::int64_t target);
    void takeOver();
    void workOnce();

    /// Runs `action` on the source, again if the device fails, and tells of what went wrong.
    void guarded(const std::function<void()>& action);
    void noteStop();

    /// Makes the source follow the settings, and the settings' tuning follow the source.
    void followSettings();
    void chooseDevice();
    void giveUpDevice(const std::string& reason);

    void notify(Notice notice);

    /// It closes when the user next seeks, pauses or plays.
    void notifyBriefly(Notice notice);

    // In sandbox_changes.cpp.
    void changeRun(const Command& command, LiveRun& run);
    void fork(const Fork& fork, LiveRun& run);
    void split(LiveRun& run);
    void chooseSolver(SolverKind solver, LiveRun& run);

    // In sandbox_files.cpp. If loading throws, nothing has changed.
    void tryLoad(const Command& command);
    void load(const std::string& source, const Command& command);
    void restartEdited();
    void begin(std::unique_ptr<FrameSource> source, SceneInfo info, std::vector<std::string> warnings);
    bool mayDropEdits(const Command& command);
    void save(const Save& save);
    void saveRecording(const Save& save);
    void saveScene(const Save& save);
    [[nodiscard]] bool hasUnsavedEdits() const;

    // In sandbox_exact.cpp.
    [[nodiscard]] Branch copyOfBranch(int branch) const;
    [[nodiscard]] FrameCheck::Subject subjectOfCheck() const;
    [[nodiscard]] bool mayCheck() const;
    void followCheck();
    void finishCheck();
    void saveProblem(const Save& save);

    /// Null unless that is what the source is.
    [[nodiscard]] LiveRun* liveRun() const;
    [[nodiscard]] Playback* playback() const;

    /// The branch whose tuning the settings hold.
    [[nodiscard]] int focus() const { return source_->branchCount() > 1 && settings_.reach == Reach::B ? 1 : 0; }

    /// Whether the last step ended nearer to `time` than the next one will.
    [[nodiscard]] bool reached(double time) const;

    ViewerOptions options_;
    DeviceMaker makeDevice_;
    std::shared_ptr<const Device> device_;
    std::string deviceFailure_;
    std::optional<int> deviceChosenFor_;  ///< The run, while the choice is automatic.

    std::shared_ptr<const SceneInfo> scene_;
    std::shared_ptr<const Scene> recordedScene_;  ///< What a restart reads, if the run came from a recording.
    FileStamps stamps_;                           ///< Of the scene's files, as last read or written.
    std::uint64_t savedEdits_ = 0;                ///< The UndoStack::version() that the scene's file holds.
    std::optional<std::uint64_t> editsWarnedOf_;

    Settings settings_;
    std::unique_ptr<FrameSource> source_;
    std::vector<Command> waiting_;
    std::optional<Snapshot> beforeSeek_;  ///< Shown while the source has no whole frame.
    std::unique_ptr<RecordingJob> saving_;
    std::unique_ptr<Background<Notice>> exporting_;
    std::string exportPath_;
    std::unique_ptr<Background<FrameCheck>> checking_;
    std::shared_ptr<const FrameCheck> check_;

    std::optional<double> pauseAt_;
    bool stopped_ = false;  ///< The pause was not the user's, so a new run ends it.
    std::optional<EventStop> stop_;
    int stops_ = 0;
    std::optional<Notice> notice_;
    int notices_ = 0, briefNotice_ = 0;
    int refusal_ = 0;  ///< The notice of the last change that was refused. The next change closes it.
};

}  // namespace jostle::app
