#pragma once

#include <atomic>

#include "app/viewer/physics/background.h"
#include "app/viewer/physics/branch.h"

namespace jostle::app {

/// Simulates a run again on a thread of its own, and writes it as a recording. Its destructor cancels it.
class RecordingJob {
public:
    /// The script must begin at frame 0. `device` may be null, and is the job's alone.
    RecordingJob(std::string path, Script script, std::optional<SceneCamera> camera,
                 std::shared_ptr<const Device> device);

    void cancel() { job_.cancel(); }

    [[nodiscard]] SaveProgress progress() const { return {path_, share_}; }
    [[nodiscard]] bool done() const { return job_.done(); }

    /// Waits, and says how it went. Call it once.
    Notice finish() { return job_.finish(); }

private:
    Notice write(const Script& script, const std::optional<SceneCamera>& camera,
                 const std::shared_ptr<const Device>& device, const Cancelled& cancelled);

    std::string path_;
    std::atomic<double> share_ = 0;
    Background<Notice> job_;  ///< Last, so that it ends before the rest does.
};

}  // namespace jostle::app
