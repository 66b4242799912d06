#pragma once

#include <atomic>
#include <future>

#include "app/viewer/physics/branch.h"

namespace jostle::app {

/// Simulates a run again on a thread of its own, and writes it as a recording. Its destructor waits for the file.
class RecordingJob {
public:
    /// The script must begin at frame 0. `device` may be null, and is the job's alone.
    RecordingJob(std::string path, Script script, std::optional<SceneCamera> camera,
                 std::shared_ptr<SweepDevice> device);

    void cancel() { cancelled_ = true; }

    [[nodiscard]] SaveProgress progress() const { return {path_, share_}; }
    [[nodiscard]] bool done() const;

    /// Waits, and says how it went. Call it once.
    Notice finish() { return result_.get(); }

private:
    Notice write(const Script& script, const std::optional<SceneCamera>& camera,
                 const std::shared_ptr<SweepDevice>& device);

    std::string path_;
    std::atomic<double> share_ = 0;
    std::atomic<bool> cancelled_ = false;
    std::future<Notice> result_;  ///< Last, so that it ends before the rest does.
};

}  // namespace jostle::app
