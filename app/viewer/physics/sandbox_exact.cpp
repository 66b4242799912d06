// How the sandbox hands a frame's step to the exact methods.
#include <fmt/format.h>

#include "app/viewer/physics/live_run.h"
#include "app/viewer/physics/playback.h"
#include "app/viewer/physics/sandbox.h"
#include "engine/io/fclib/fclib.h"

namespace jostle::app {
namespace {

/// The simulation as the step began that made `frame`. Where the history does not hold that, it is the frame's own.
/// Nothing if it is cancelled.
std::optional<Simulation> beforeFrame(Branch branch, std::int64_t frame, const Cancelled& cancelled) {
    const std::int64_t start = branch.keepsHistory() ? std::max(frame - 1, branch.firstStep()) : frame;
    branch.approach(start);
    while (branch.world().steps() < start) {
        if (cancelled()) return std::nullopt;
        if (!branch.advance()) throw InputError("This build does not repeat the run as far as that frame.");
    }
    Simulation before = branch.world().simulation().checkpoint();
    before.setDevice(nullptr);
    return before;
}

}  // namespace

Branch Sandbox::copyOfBranch(int branch) const {
    return liveRun() != nullptr ? liveRun()->branch(branch) : playback()->toBranch();
}

FrameCheck::Subject Sandbox::subjectOfCheck() const {
    FrameCheck::Subject subject{scene_->run, source_->frame(0).step, {}};
    for (int i = 0; i < source_->branchCount(); ++i) subject.hashes.push_back(source_->frame(i).hash);
    return subject;
}

bool Sandbox::mayCheck() const { return settings_.wantCheck && settings_.paused && !seeking(); }

void Sandbox::followCheck() {
    if (!mayCheck() || (check_ && check_->subject != subjectOfCheck())) {
        checking_.reset();
        check_.reset();
    }
    if (checking_ && checking_->done()) finishCheck();
    if (check_ || !mayCheck()) return;

    std::vector<Branch> branches;
    branches.reserve(source_->branchCount());
    for (int i = 0; i < source_->branchCount(); ++i) branches.push_back(copyOfBranch(i));
    check_ = std::make_shared<const FrameCheck>(FrameCheck{subjectOfCheck()});
    checking_ = std::make_unique<Background<FrameCheck>>([begun = check_, branches](const Cancelled& cancelled) {
        FrameCheck check = *begun;
        try {
            for (const Branch& branch : branches) {
                const std::optional<Simulation> before = beforeFrame(branch, check.subject.frame, cancelled);
                if (!before) break;
                check.step = before->steps() + 1;
                check.branches.push_back(exact::checkStep(*before, cancelled));
            }
        } catch (const std::exception& error) {
            check.branches.clear();
            check.failure = error.what();
        }
        return check;
    });
}

void Sandbox::finishCheck() {
    check_ = std::make_shared<const FrameCheck>(std::exchange(checking_, nullptr)->finish());
}

void Sandbox::saveProblem(const Save& save) {
    if (exporting_) throw InputError(exportPath_ + " is still being written.");
    exportPath_ = save.path;
    exporting_ = std::make_unique<Background<Notice>>([branch = copyOfBranch(save.branch),
                                                       frame = source_->frame(save.branch).step, path = save.path,
                                                       scene = scene_->name](const Cancelled& cancelled) -> Notice {
        try {
            const std::optional<Simulation> before = beforeFrame(branch, frame, cancelled);
            if (!before) return {0, false, "Nothing was exported", "You cancelled it.", {}};
            const fclib::WrittenStep written = fclib::writeStep(path, scene, *before);
            const std::string changes = written.changes();
            return {0,
                    false,
                    "The problem is saved",
                    fmt::format("{}: the {} contacts of step {}{}{}.", path, written.contacts, written.step,
                                changes.empty() ? "" : ". ", changes),
                    {}};
        } catch (const std::exception& error) {
            return {0, true, "Nothing was exported", error.what(), {}};
        }
    });
}

}  // namespace jostle::app
