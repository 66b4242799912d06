#include "app/viewer/physics/sandbox.h"

#include <fmt/format.h>

#include "app/viewer/physics/live_run.h"
#include "app/viewer/physics/playback.h"
#include "app/viewer/physics/recording_job.h"
#include "gpu/choice.h"

namespace jostle::app {
namespace {

bool isSeek(const Command& command) { return isOneOf<Seek, SeekTime, SeekBy, StepOnce>(command); }

/// Whether only a simulation can obey it.
bool changesRun(const Command& command) {
    return isOneOf<EditWorld, SetParam, SetBranchSolver, SetSolver, SetSplit, Fork, KeepBranch, Undo, Redo, TakeOver>(
        command);
}

std::shared_ptr<const Device> deviceFor(gpu::DeviceWish wish) {
    if (wish == gpu::DeviceWish::Emulated) return gpu::emulatedDevice();
    if (!gpu::card().device) throw DeviceError(gpu::card().description);
    return gpu::card().device;
}

}  // namespace

Sandbox::Sandbox(ViewerOptions options, DeviceMaker makeDevice)
    : options_(std::move(options)), makeDevice_(std::move(makeDevice)) {
    if (!makeDevice_) makeDevice_ = [wish = options_.device] { return deviceFor(wish); };
    settings_.cuda = options_.device == gpu::DeviceWish::Cuda || options_.device == gpu::DeviceWish::Emulated;
    settings_.paused = options_.problem.has_value();
    settings_.floating = options_.floating;
    settings_.historyBudget = options_.historyBudget;
    load(options_.scene, LoadScene{options_.scene});
    followSettings();
    if (options_.compare) apply(SetSplit{true});
}

Sandbox::~Sandbox() = default;
Sandbox::Sandbox(Sandbox&&) noexcept = default;
Sandbox& Sandbox::operator=(Sandbox&&) noexcept = default;

void Sandbox::apply(const Command& command) {
    if (isStale(command, scene_->run)) return;
    const bool inTurn =
        isSeek(command) || changesRun(command) || isOneOf<Save, SetReach, SetHistoryBudget, SetPaused>(command);
    if (changesRun(command) && playback() != nullptr) takeOver();
    const bool needsFrame = changesRun(command) || isOneOf<Save, SetHistoryBudget>(command);
    if ((inTurn && !waiting_.empty()) || (needsFrame && seeking())) {
        waiting_.push_back(command);
    } else {
        obey(command);
    }
}

void Sandbox::step() {
    while (seeking()) workOnce();
    if (source_->canAdvance()) {
        guarded([&] { source_->advance(); });
        noteStop();
    }
    const bool atLimit = pauseAt_ && reached(*pauseAt_);
    if (atLimit) pauseAt_.reset();
    if (atLimit || !source_->canAdvance()) settings_.paused = stopped_ = true;
    static_cast<Tuning&>(settings_) = source_->tuning(focus());
}

void Sandbox::runTo(double time) {
    while (seeking()) workOnce();
    if (playback() != nullptr && time > source_->frame(0).time) {
        guarded([&] { source_->seek(source_->stepAt(time)); });
        followSettings();
        return;
    }
    while (!settings_.paused && !reached(time)) step();
}

void Sandbox::work(Clock::duration slice) {
    const Clock::time_point end = Clock::now() + slice;
    const bool wasSeeking = seeking();
    while (hasWork() && seeking() == wasSeeking) {
        workOnce();
        if (Clock::now() >= end) break;
    }
    if (saving_ && saving_->done()) notify(std::exchange(saving_, nullptr)->finish());
    if (exporting_ && exporting_->done()) notify(std::exchange(exporting_, nullptr)->finish());
    followCheck();
}

void Sandbox::finishWork() {
    while (hasWork()) workOnce();
    followCheck();
    if (checking_) finishCheck();
    if (exporting_) notify(std::exchange(exporting_, nullptr)->finish());
    if (saving_) notify(std::exchange(saving_, nullptr)->finish());
}

Snapshot Sandbox::snapshot() const {
    Snapshot snapshot;
    if (source_->showable()) {
        source_->describe(snapshot, settings_.wantContacts);
    } else {
        snapshot = beforeSeek_.value();
    }
    snapshot.scene = scene_;
    snapshot.settings = settings_;
    static_cast<Tuning&>(snapshot.settings) = snapshot.worlds[focus()].tuning;
    snapshot.steps = snapshot.worlds.front().step;
    snapshot.time = snapshot.worlds.front().time;
    snapshot.timeline = source_->timeline();
    snapshot.stop = stop_;
    snapshot.saving = saving_ ? std::optional(saving_->progress()) : std::nullopt;
    if (exporting_ && !saving_) snapshot.saving = {exportPath_, 0};
    snapshot.check = check_ && mayCheck() && check_->subject == subjectOfCheck() ? check_ : nullptr;
    snapshot.unsavedEdits = hasUnsavedEdits();
    snapshot.busy = busy();
    snapshot.notice = notice_;
    snapshot.deviceFailure = deviceFailure_;
    const WorldSnapshot& shown = snapshot.worlds[focus()];
    snapshot.deviceName = device_ ? device_->name() : "";
    snapshot.deviceRefusal = device_ ? device_->whyNot(*shown.model, shown.params) : "";
    snapshot.emulates = options_.device == gpu::DeviceWish::Emulated;
    return snapshot;
}

void Sandbox::obey(const Command& command) {
    const int brief = briefNotice_;
    if (startsRun(command)) {
        tryLoad(command);
    } else if (changesRun(command)) {
        changeRun(command, *liveRun());
    } else {
        applyToSettings(command, settings_);
    }
    if (isOneOf<SetCuda>(command) && options_.device == gpu::DeviceWish::Auto) options_.device = gpu::DeviceWish::Cpu;
    if (isSeek(command)) seek(command);
    if (isOneOf<SetPaused>(command)) {
        stopped_ = false;
        if (!settings_.paused && playback() != nullptr && !source_->canAdvance()) guarded([&] { source_->seek(0); });
    }
    if (const auto* wanted = std::get_if<Save>(&command)) save(*wanted);
    if (isOneOf<CancelSave>(command) && saving_) saving_->cancel();
    if (isOneOf<CancelSave>(command) && exporting_) exporting_->cancel();
    if (const auto* tell = std::get_if<Tell>(&command)) notify({0, tell->error, tell->title, tell->text, {}});
    if (isOneOf<SetHistoryBudget>(command) && liveRun() != nullptr) liveRun()->setBudget(settings_.historyBudget);
    followSettings();
    const bool movedOn = (isSeek(command) || isOneOf<SetPaused, Fork>(command)) && (seeking() || source_->canAdvance());
    if (movedOn && notice_ && notice_->id == brief) notice_.reset();
}

void Sandbox::seek(const Command& command) {
    const TimelineInfo timeline = source_->timeline();
    const std::int64_t from = timeline.seeking ? *timeline.seeking : source_->frame(0).step;
    const std::int64_t target = std::visit(Overloaded{[](const Seek& seek) { return seek.step; },
                                                      [&](const SeekTime& seek) { return source_->stepAt(seek.time); },
                                                      [&](const SeekBy& seek) { return from + seek.steps; },
                                                      [&](const auto& /*stepOnce*/) { return from + 1; }},
                                           command);
    if (timeline.keeping == TimelineInfo::Keeping::Off && (target < from || isOneOf<SeekTime>(command))) {
        notifyBriefly({0,
                       false,
                       "The history is off",
                       "Its memory budget cannot hold this scene. Raise the budget to keep the frames from now on.",
                       {}});
    }
    const bool stepsOn = isOneOf<StepOnce, SeekBy>(command) && target > from;
    if (!stepsOn || target > from + 1 || seeking()) {
        if (liveRun() != nullptr && source_->showable()) beforeSeek_ = snapshot();
        guarded([&] { source_->seek(target); });
    }
    if (stepsOn && (target > timeline.lastStep || !seeking())) stepTo(target);
    stopped_ = false;
}

void Sandbox::stepTo(std::int64_t target) {
    while (seeking()) workOnce();
    for (std::int64_t left = target - source_->frame(0).step; left > 0 && source_->canAdvance(); --left) step();
}

void Sandbox::takeOver() {
    beforeSeek_ = snapshot();
    const std::int64_t step = source_->frame(0).step;
    std::vector<Branch> branches;
    branches.push_back(playback()->toBranch());
    auto run = std::make_unique<LiveRun>(std::move(branches));
    run->setBudget(settings_.historyBudget);
    run->seek(step);
    source_ = std::move(run);
    followSettings();
}

void Sandbox::workOnce() {
    const bool wasSeeking = seeking();
    guarded([&] { source_->work(); });
    if (!wasSeeking || seeking()) return;
    beforeSeek_.reset();
    followSettings();
    for (const Command& command : std::exchange(waiting_, {})) apply(command);
}

void Sandbox::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const DeviceError& error) {
        giveUpDevice(error.what());
        action();
    } catch (const InputError& error) {
        settings_.paused = true;
        source_->follow(settings_.followed = {});
        notify({0, true, "The recording is damaged there", error.what(), {}});
    }
    if (const auto time = liveRun() != nullptr ? liveRun()->takeMismatch() : std::nullopt) {
        notify({0,
                false,
                "The run does not repeat here",
                fmt::format("From {:.3f} s on, this build and device give other results than were kept. The later "
                            "frames are now theirs.",
                            *time),
                {}});
    }
}

void Sandbox::noteStop() {
    for (int branch = source_->branchCount() - 1; branch >= 0; --branch) {
        const FrameRecord& frame = source_->frame(branch);
        const auto pauses = [&](const Event& event) {
            return settings_.pauseOn[static_cast<std::size_t>(event.kind)] || event.kind == EventKind::NonFinite;
        };
        if (const auto event = std::ranges::find_if(frame.events, pauses); event != frame.events.end()) {
            stop_ = {++stops_, branch, *event};
            settings_.paused = stopped_ = true;
        }
        if (!frame.report.blownUp) continue;
        const BodyIndex body = shownBody(*frame.model, *frame.report.blownUp);
        notifyBriefly(
            {0, true, "The simulation blew up, and is paused",
             fmt::format("Body \"{}\" went out of range at {:.3f} s, under the {}. The view shows the step before. "
                         "Go back on the timeline, or press R to restart.",
                         frame.model->info[body].name, frame.time, name(frame.params.solver)),
             body});
    }
}

void Sandbox::followSettings() {
    chooseDevice();
    if (LiveRun* run = liveRun()) run->setDevice(device_, settings_.wantContacts);
    source_->follow(settings_.followed);
    settings_.split = source_->branchCount() > 1;
    if (!settings_.split) settings_.reach = Reach::Both;
    static_cast<Tuning&>(settings_) = source_->tuning(focus());
    if (!seeking() && !source_->canAdvance()) settings_.paused = stopped_ = true;
}

void Sandbox::chooseDevice() {
    const bool automatic = options_.device == gpu::DeviceWish::Auto;
    if (automatic && liveRun() != nullptr && std::exchange(deviceChosenFor_, scene_->run) != scene_->run) {
        settings_.cuda = gpu::gainsFromGpu(liveRun()->branch(0).world().simulation().model());
    }
    if (!settings_.cuda) device_.reset();
    if (!settings_.cuda || device_) return;
    try {
        device_ = makeDevice_();
        deviceFailure_.clear();
    } catch (const DeviceError& error) {
        // Nobody asked for a card, so its lack is only for the badge to tell.
        settings_.cuda = false;
        if (!automatic) giveUpDevice(error.what());
    }
}

void Sandbox::giveUpDevice(const std::string& reason) {
    settings_.cuda = false;
    deviceFailure_ = reason;
    device_.reset();
    if (LiveRun* run = liveRun()) run->setDevice(nullptr, true);
    notify({0, false, "The GPU failed, so the CPU goes on", reason, {}});
}

void Sandbox::notify(Notice notice) {
    notice.id = ++notices_;
    notice_ = std::move(notice);
}

void Sandbox::notifyBriefly(Notice notice) {
    notify(std::move(notice));
    briefNotice_ = notices_;
}

LiveRun* Sandbox::liveRun() const { return dynamic_cast<LiveRun*>(source_.get()); }
Playback* Sandbox::playback() const { return dynamic_cast<Playback*>(source_.get()); }

bool Sandbox::reached(double time) const { return source_->frame(0).time + settings_.dt / 2 >= time; }

}  // namespace jostle::app
