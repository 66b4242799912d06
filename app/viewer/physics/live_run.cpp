#include "app/viewer/physics/live_run.h"

namespace jostle::app {
namespace {

/// A trace does without its past rather than simulate for longer than this [s].
constexpr double kDearestTrace = 10;

Tracer::Frames framesFrom(const Branch& branch, std::int64_t step) {
    if (!branch.keepsHistory()) return nullptr;
    const Checkpoints::Checkpoint& from = branch.checkpoints().before(step);
    if (branch.markOf(branch.world().steps()).work - from.work > kDearestTrace) return nullptr;
    return [world = *from.world, log = branch.script().inputs,
            device = branch.world().simulation().device()]() mutable -> const FrameRecord& {
        world.setDevice(device);
        world.setWantsContacts(true);
        world.takeDue(log);
        world.step();
        return world.frame();
    };
}

}  // namespace

LiveRun::LiveRun(std::vector<Branch> branches, int original) : branches_(std::move(branches)), original_(original) {
    if (branchCount() > 1) comparison_.emplace(0, 0);
}

TimelineInfo LiveRun::timeline() const {
    TimelineInfo info = branches_.front().timeline();
    if (branchCount() > 1) {
        const TimelineInfo other = branches_.back().timeline();
        info.keeping = std::max(info.keeping, other.keeping);
        info.firstStep = std::max(info.firstStep, other.firstStep);
        info.firstTime = std::max(info.firstTime, other.firstTime);
        info.lastStep = std::max(info.lastStep, other.lastStep);
        info.lastTime = std::max(info.lastTime, other.lastTime);
        info.bytes += other.bytes;
        info.checkpoints += other.checkpoints;
        info.longestSeek += other.longestSeek;
    }
    info.seeking = target_;
    return info;
}

std::int64_t LiveRun::stepAt(double time) const {
    const Branch& longest = *std::ranges::max_element(branches_, {}, &Branch::lastStep);
    return longest.firstStep() + nearestFrame(longest.script().marks.items(), time);
}

bool LiveRun::canAdvance() const {
    const std::int64_t now = leastStep();
    return std::ranges::none_of(
        branches_, [&](const Branch& branch) { return branch.world().blownUp() && branch.world().steps() == now; });
}

void LiveRun::advance() {
    const std::int64_t now = leastStep();
    for (int i = 0; i < branchCount(); ++i) {
        if (branches_[i].world().steps() > now) continue;
        if (!branches_[i].advance()) {
            if (!mismatch_) mismatch_ = frame(i).time;
            tracers_[i].forgetAfter(now);
            if (comparison_ && now >= comparison_->forkStep())
                comparison_->forgetAfter(now, frame(i).time - frame(i).model->dt / 2);
        }
        tracers_[i].see(frame(i));
    }
    if (comparison_) comparison_->compare(frame(0), frame(1));
}

void LiveRun::seek(std::int64_t step) {
    const TimelineInfo info = timeline();
    if (info.keeping == TimelineInfo::Keeping::Off) return;
    if (!target_ && leastStep() == info.lastStep && step < info.lastStep)
        take(Release{}, EditRole::Passing, Reach::Both);
    target_ = std::clamp(step, info.firstStep, info.lastStep);
    // Both must pass through every frame that has not been compared.
    const std::int64_t via = comparison_ ? std::min(*target_, comparison_->lastStep()) : *target_;
    for (Branch& branch : branches_) branch.approach(via);
    settle();
}

bool LiveRun::showable() const {
    const FrameRecord &first = frame(0), &last = frame(branchCount() - 1);
    return !target_ || (first.model && last.model && first.step == last.step);
}

void LiveRun::follow(const Followed& followed) {
    for (int i = 0; i < branchCount(); ++i) {
        tracers_[i].follow(followed);
        if (!target_) tracers_[i].see(frame(i));
    }
}

bool LiveRun::hasWork() const { return target_ || tracerHasWork(0) || (branchCount() > 1 && tracerHasWork(1)); }

void LiveRun::work() {
    if (target_) {
        advance();
        settle();
        return;
    }
    for (int i = 0; i < branchCount(); ++i) {
        if (!tracerHasWork(i)) continue;
        tracers_[i].workOnPast(frame(i), branches_[i].firstStep(),
                               [&](std::int64_t step) { return framesFrom(branches_[i], step); });
    }
}

void LiveRun::describe(Snapshot& snapshot, bool withContacts) const {
    for (int i = 0; i < branchCount(); ++i) {
        WorldSnapshot& world = snapshot.worlds.emplace_back(branches_[i].world().snapshot(withContacts));
        static_cast<Annals&>(world) = branches_[i].annals();
        world.trace = tracers_[i].trace();
        world.disturbed = !branches_[i].world().interference().empty();
        if (snapshot.interference.empty()) snapshot.interference = branches_[i].world().interference();
    }
    if (comparison_) snapshot.fork = comparison_->info(frame(0), frame(1));
}

void LiveRun::take(const Input& input, EditRole role, Reach reach) {
    const bool shared = branchCount() == 1 || reach == Reach::Both || mustBeShared(input);
    const bool beforeFork = comparison_ && leastStep() < comparison_->forkStep();
    const auto reached = [&](int i) { return shared || (reach == Reach::B) == (i == 1); };
    const auto changes = [&](int i) { return reached(i) && !branches_[i].world().ignores(input); };
    if (std::ranges::none_of(std::views::iota(0, branchCount()), changes)) return;

    const Branch::Later later = shared ? Branch::Later::Drop : Branch::Later::Keep;
    for (int i = 0; i < branchCount(); ++i) {
        if (reached(i)) takeIn(i, input, role, later);
    }
    if (!comparison_) return;
    // The fork has moved back to this frame, and what made its branches differ comes with it.
    for (int i = 0; beforeFork && i < branchCount(); ++i) {
        for (const Input& opening : opening_[i]) {
            if (!(reached(i) && setSameThing(input, opening)) && !isHandsOn(opening))
                takeIn(i, opening, EditRole::Passing, later);
        }
        branches_[i].restartFiguresAt(comparison_->forkStep());
    }
    if (!shared && leastStep() == comparison_->forkStep()) opening_[reach == Reach::B ? 1 : 0].push_back(input);
}

void LiveRun::stepEdits(EditRole role, int branch) {
    const std::uint64_t version = branches_[branch].world().undo().version();
    for (int i = 0; i < branchCount(); ++i) {
        const UndoStack& stack = branches_[i].world().undo();
        const std::optional<Edit> edit = role == EditRole::Undo ? stack.undoEdit() : stack.redoEdit();
        if (edit && stack.version() == version) takeIn(i, *edit, role, Branch::Later::Drop);
    }
}

void LiveRun::fork(int placeOfCopy) {
    Branch copy = branches_.front();
    copy.forgetFuture(Branch::Later::Keep);
    branches_.insert(branches_.begin() + placeOfCopy, std::move(copy));
    original_ = 1 - placeOfCopy;
    comparison_.emplace(frame(0).step, frame(0).time);
    opening_ = {};
    tracers_[1] = tracers_[0];
    tracers_[placeOfCopy].forgetAfter(frame(0).step);
    for (Branch& branch : branches_) branch.restartFiguresAt(frame(0).step);
    setBudget(budget_);
}

void LiveRun::keep(int branch) {
    if (branchCount() == 1) return;
    branches_.erase(branches_.begin() + (1 - branch));
    std::swap(tracers_[0], tracers_[branch]);
    tracers_[1] = {};
    comparison_.reset();
    original_ = 0;
    branches_.front().restartFiguresAt(0);
    setBudget(budget_);
}

void LiveRun::setBudget(std::size_t bytes) {
    budget_ = bytes;
    for (Branch& branch : branches_) branch.setBudget(bytes / branches_.size());
}

void LiveRun::setDevice(const std::shared_ptr<const Device>& device, bool wantsContacts) {
    for (Branch& branch : branches_) branch.setDevice(device, wantsContacts);
}

std::int64_t LiveRun::leastStep() const {
    return std::min(branches_.front().world().steps(), branches_.back().world().steps());
}

bool LiveRun::tracerHasWork(int branch) const {
    return tracers_[branch].wantsPast(frame(branch), branches_[branch].firstStep());
}

void LiveRun::takeIn(int branch, const Input& input, EditRole role, Branch::Later later) {
    branches_[branch].take(input, role, later);
    const FrameRecord& now = frame(branch);
    tracers_[branch].forgetAfter(now.step);
    if (comparison_) comparison_->forgetAfter(now.step, now.time);
}

void LiveRun::settle() {
    if (leastStep() < *target_ && canAdvance()) return;
    target_.reset();
    for (int i = 0; i < branchCount(); ++i) tracers_[i].see(frame(i));
}

}  // namespace jostle::app
