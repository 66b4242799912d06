#include "app/viewer/physics/branch.h"

#include "engine/base/bytes.h"

namespace jostle::app {
namespace {

/// A checkpoint is due after this much wall time in steps, which bounds a seek, or this much simulated time [s].
/// Where checkpoints lie changes no result, so the clock may decide it.
constexpr double kWorkBetween = 0.07, kTimeBetween = 2;

/// A checkpoint costs up to about half a step, so a scene whose every step is slow must not have one in each.
constexpr std::int64_t kFewestStepsBetween = 6;

/// Without a history the plots and events still get this much.
constexpr std::size_t kLeastForAnnals = 8 * kMegabyte;

Script scriptOf(Start start) {
    Script script{std::make_shared<const Start>(std::move(start)), {}, {}};
    for (const Input& input : script.start->inputs) script.inputs.add({0, input});
    return script;
}

}  // namespace

Branch::Branch(Start start) : Branch(scriptOf(std::move(start)), {}) {}

Branch::Branch(Script script, Chronicle chronicle)
    : script_(std::move(script)), world_(*script_.start), chronicle_(std::move(chronicle)) {
    if (script_.marks.empty()) script_.marks.add({0, world_.frame().hash, 0});
    checkpoints_.beginWith(world_, 0);
    takeDue();
}

bool Branch::advance() {
    const std::int64_t from = world_.steps();
    const double start = world_.frame().time;
    const Clock::time_point began = Clock::now();
    world_.step();
    const FrameRecord& frame = world_.frame();
    if (frame.step == from) return true;  // It was out of range before the step.

    const bool differs = frame.step <= lastStep() && markOf(frame.step).hash != frame.hash;
    if (differs) forgetAfter(from);
    const bool fresh = frame.step > lastStep();
    if (fresh) addFrame(start, Seconds(Clock::now() - began).count());
    keepCheckpointIfDue();
    for (const Input& input : takeDue()) {
        if (fresh) chronicle_.addInput(frame.step, frame.time, input, *frame.model);
    }
    keepWithinBudget();
    return !differs;
}

void Branch::approach(std::int64_t step) {
    if (!keepsHistory() || world_.steps() == step) return;
    const Checkpoints::Checkpoint& nearest = checkpoints_.before(step, figuresFrom_);
    if (world_.steps() < step && world_.steps() >= nearest.step && !world_.blownUp()) return;
    world_ = *nearest.world;
    setDevice(device_, wantsContacts_);
    takeDue();
}

void Branch::take(const Input& input, EditRole role, Later later) {
    const bool heldBody = world_.holdsBody();
    world_.take(input, role);
    const std::int64_t now = world_.steps();
    SharedLog<LoggedInput>& log = script_.inputs;
    const std::size_t past = log.countWhile([&](const LoggedInput& logged) { return logged.step <= now; });
    std::vector<LoggedInput> rest;
    for (std::size_t i = past; i < log.size(); ++i) {
        if (later == Later::Keep && !setSameThing(input, log[i].input)) rest.push_back(log[i]);
    }
    // The hand that held a body then is not there to let go of it now.
    const bool letGo =
        later == Later::Drop && past < log.size() && heldBody && editOf<Grab>(input) == nullptr && world_.holdsBody();

    log.truncate(past);
    if (keepsHistory()) log.add({now, input, role});
    for (LoggedInput& logged : rest) log.add(std::move(logged));
    forgetAfter(now);
    const FrameRecord& frame = world_.frame();
    chronicle_.addInput(now, frame.time, input, world_.simulation().model());
    if (role != EditRole::Passing || (lastEdit_ && later == Later::Drop))
        lastEdit_ = {now, world_.simulation().sharedModel(), world_.undo()};
    if (letGo) take(Release{}, EditRole::Passing, later);
}

void Branch::forgetFuture(Later later) {
    const std::int64_t now = world_.steps();
    if (later == Later::Drop)
        script_.inputs.truncate(
            script_.inputs.countWhile([&](const LoggedInput& logged) { return logged.step <= now; }));
    forgetAfter(now);
}

void Branch::restartFiguresAt(std::int64_t step) {
    figuresFrom_ = step;
    if (step > 0 && step == world_.steps()) world_.restartFigures();
}

void Branch::setBudget(std::size_t bytes) {
    const bool raised = bytes > std::exchange(budget_, bytes);
    if (raised && !keepsHistory()) beginHistory();
    checkpoints_.recount();
    keepWithinBudget();
}

void Branch::setDevice(std::shared_ptr<const Device> device, bool wantsContacts) {
    device_ = std::move(device);
    wantsContacts_ = wantsContacts;
    world_.setDevice(device_);
    world_.setWantsContacts(wantsContacts);
}

EditedScene Branch::edited() const {
    if (lastEdit_ && lastEdit_->step > world_.steps()) return *lastEdit_;
    return {world_.steps(), world_.simulation().sharedModel(), world_.undo()};
}

TimelineInfo Branch::timeline() const {
    using enum TimelineInfo::Keeping;
    TimelineInfo info;
    info.keeping = !keepsHistory() ? Off : checkpoints_.thinned() ? Thinned : Whole;
    info.firstStep = firstStep_;
    info.firstTime = script_.marks[0].time;
    info.lastStep = lastStep();
    info.lastTime = script_.marks.back().time;
    info.bytes = checkpoints_.bytes() + logBytes();
    info.checkpoints = checkpoints_.size();
    info.longestSeek = checkpoints_.longestGap(script_.marks.back().work);
    return info;
}

/// The present world has taken its frame's inputs already, so none are logged for it.
void Branch::beginHistory() { checkpoints_.beginWith(world_, script_.marks.back().work); }

void Branch::addFrame(double start, double seconds) {
    const FrameRecord& frame = world_.frame();
    const FrameMark mark{frame.time, frame.hash, script_.marks.back().work + seconds};
    if (keepsHistory()) {
        script_.marks.add(mark);
    } else {
        script_.marks.back() = mark;
        firstStep_ = frame.step;
    }
    if (!world_.blownUp()) chronicle_.addStep(start, frame.time, figuresOf(frame));
    for (const Event& event : frame.events) chronicle_.addEvent(event);
}

void Branch::forgetAfter(std::int64_t step) {
    if (step >= lastStep()) return;
    script_.marks.truncate(step - firstStep_ + 1);
    checkpoints_.truncateAfter(step);
    chronicle_.truncateAfter(step);
}

void Branch::keepCheckpointIfDue() {
    if (!keepsHistory() || world_.blownUp()) return;
    const std::int64_t now = world_.steps();
    const Checkpoints::Checkpoint& last = checkpoints_.before(now + 1, figuresFrom_);
    if (last.step == now) return;
    const FrameMark& mark = markOf(now);
    const bool due = now - last.step >= kFewestStepsBetween &&
                     (mark.work - last.work >= kWorkBetween || mark.time - last.time >= kTimeBetween);
    if (due || checkpoints_.has(now)) checkpoints_.add(world_, mark.work);
}

void Branch::keepWithinBudget() {
    const std::size_t forAnnals = keepsHistory() ? budget_ / 4 : std::max(budget_, kLeastForAnnals);
    if (chronicle_.bytes() > forAnnals) chronicle_.thin(false);
    if (chronicle_.bytes() > forAnnals) chronicle_.thin(true);
    if (!keepsHistory()) return;
    const double work = markOf(world_.steps()).work;
    if (logBytes() < budget_ && checkpoints_.fitInto(budget_ - logBytes(), work)) return;

    forgetFuture(Later::Drop);
    checkpoints_.clear();
    script_.inputs = {};
    script_.marks.dropFirst(script_.marks.size() - 1);
    firstStep_ = world_.steps();
}

std::size_t Branch::logBytes() const { return bytesOf(script_.inputs, script_.marks) + chronicle_.bytes(); }

std::vector<Input> Branch::takeDue() {
    std::vector<Input> taken = world_.takeDue(script_.inputs);
    restartFiguresAt(figuresFrom_);
    return taken;
}

}  // namespace jostle::app
