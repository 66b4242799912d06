#pragma once

#include "app/viewer/physics/branch.h"
#include "app/viewer/physics/comparison.h"
#include "app/viewer/physics/frame_source.h"
#include "app/viewer/physics/tracer.h"

namespace jostle::app {

/// One simulated branch, or the two of a fork, which stand at the same frame unless they are seeking.
/// advance() and work() throw DeviceError if the device fails, and can then be called again.
class LiveRun : public FrameSource {
public:
    /// Two branches are a fork from their start. `original` is the one that was there before it.
    explicit LiveRun(std::vector<Branch> branches, int original = 0);

    [[nodiscard]] int branchCount() const override { return static_cast<int>(branches_.size()); }
    [[nodiscard]] const FrameRecord& frame(int branch) const override { return branches_[branch].world().frame(); }
    [[nodiscard]] const Tuning& tuning(int branch) const override { return branches_[branch].world().tuning(); }
    [[nodiscard]] TimelineInfo timeline() const override;
    [[nodiscard]] std::int64_t stepAt(double time) const override;
    [[nodiscard]] bool canAdvance() const override;
    void advance() override;
    void seek(std::int64_t step) override;
    [[nodiscard]] bool showable() const override;
    [[nodiscard]] bool seeking() const override { return target_.has_value(); }
    void follow(const Followed& followed) override;
    [[nodiscard]] bool hasWork() const override;
    void work() override;
    void describe(Snapshot& snapshot, bool withContacts) const override;

    // None of the following may be called while it is seeking.

    /// If it reaches only one branch of a fork, that keeps its later inputs. Throws as World::take() does.
    void take(const Input& input, EditRole role, Reach reach);

    /// Undoes or redoes that branch's last edit, and the other's if it has the same edits.
    void stepEdits(EditRole role, int branch);

    /// Copies the only branch, as A or as B.
    void fork(int placeOfCopy);
    void keep(int branch);

    void setBudget(std::size_t bytes);
    void setDevice(const std::shared_ptr<const Device>& device, bool wantsContacts);

    [[nodiscard]] const Branch& branch(int index) const { return branches_[index]; }
    [[nodiscard]] int original() const { return original_; }

    /// The time of a frame that has not come out as it was known, once.
    std::optional<double> takeMismatch() { return std::exchange(mismatch_, std::nullopt); }

private:
    [[nodiscard]] std::int64_t leastStep() const;
    [[nodiscard]] bool tracerHasWork(int branch) const;
    void takeIn(int branch, const Input& input, EditRole role, Branch::Later later);
    void settle();

    std::vector<Branch> branches_;
    std::array<Tracer, 2> tracers_;
    std::optional<Comparison> comparison_;
    std::array<std::vector<Input>, 2> opening_;  ///< What each branch alone took at the fork's own frame.
    int original_ = 0;
    std::size_t budget_ = kDefaultHistoryBudget;
    std::optional<std::int64_t> target_;
    std::optional<double> mismatch_;
};

}  // namespace jostle::app
