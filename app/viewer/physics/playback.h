#pragma once

#include "app/viewer/physics/branch.h"
#include "app/viewer/physics/frame_source.h"
#include "app/viewer/physics/tracer.h"
#include "engine/recording/recording.h"

namespace jostle::app {

/// A recording's frames as they were stored. Its functions throw InputError, and stay at their frame, where the file is
/// damaged.
class Playback : public FrameSource {
public:
    explicit Playback(const std::string& path);

    [[nodiscard]] int branchCount() const override { return 1; }
    [[nodiscard]] const FrameRecord& frame(int /*branch*/) const override { return frame_; }
    [[nodiscard]] const Tuning& tuning(int /*branch*/) const override { return tuning_; }
    [[nodiscard]] TimelineInfo timeline() const override;
    [[nodiscard]] std::int64_t stepAt(double time) const override { return nearestFrame(recording_.figures(), time); }
    [[nodiscard]] bool canAdvance() const override { return frame_.step < lastStep(); }
    void advance() override { seek(frame_.step + 1); }
    void seek(std::int64_t step) override;
    [[nodiscard]] bool seeking() const override { return false; }
    [[nodiscard]] bool showable() const override { return true; }
    void follow(const Followed& followed) override;
    [[nodiscard]] bool hasWork() const override { return tracer_.wantsPast(frame_, 0); }
    void work() override;
    void describe(Snapshot& snapshot, bool withContacts) const override;

    [[nodiscard]] const Scene& scene() const { return recording_.scene(); }

    /// The same run, to be simulated from its start.
    [[nodiscard]] Branch toBranch() const;

private:
    [[nodiscard]] std::int64_t lastStep() const { return std::ssize(recording_.figures()) - 1; }
    void writeAnnals();
    void retune();

    Recording recording_;
    FrameRecord frame_;
    Record record_;
    Tuning tuning_;
    Chronicle chronicle_;
    Tracer tracer_;
};

}  // namespace jostle::app
