#include "app/viewer/physics/playback.h"

namespace jostle::app {
namespace {

/// After a jump, gaits and trails are run in over this long [s], or this many frames times bodies.
constexpr double kRunIn = 2, kMostRunIn = 20000;

/// Means over the steps, which is near enough to the meter's own weighting for a header.
RunMetrics summaryOf(std::span<const FrameFigures> steps) {
    RunMetrics run;
    if (steps.empty()) return run;
    const auto count = static_cast<double>(steps.size());
    double compliance = 0, resting = 0;
    for (const FrameFigures& step : steps) {
        const StepMetrics& metrics = step.metrics;
        run.penetrationMean += metrics.penetrationMean / count;
        run.violation += metrics.violation / count;
        run.penetrationMax = std::max(run.penetrationMax, metrics.penetrationMax);
        run.jointErrorMax = std::max(run.jointErrorMax, metrics.jointErrorMax);
        run.jointAngleErrorMax = std::max(run.jointAngleErrorMax, metrics.jointAngleErrorMax);
        run.jitter += square(metrics.jitter);
        resting += metrics.jitter > 0 ? 1 : 0;
        compliance += metrics.torqueCompliance / count;
    }
    run.jitter = std::sqrt(run.jitter / std::max(resting, 1.0));
    run.energyDrift = steps.back().metrics.energyDrift;
    if (!steps.back().efforts.empty()) run.torqueCompliance = compliance;
    return run;
}

}  // namespace

Playback::Playback(const std::string& path) : recording_(path), frame_(recording_.frame(0)), record_(frame_) {
    writeAnnals();
    retune();
}

TimelineInfo Playback::timeline() const {
    TimelineInfo info;
    info.lastStep = lastStep();
    info.lastTime = recording_.figures().back().time;
    info.playback = true;
    info.ofHost = recording_.facts().device == kHostDevice;
    return info;
}

void Playback::seek(std::int64_t step) {
    step = std::clamp<std::int64_t>(step, 0, lastStep());
    if (step == frame_.step) return;
    const double frames =
        std::min(kRunIn / frame_.model->dt, kMostRunIn / static_cast<double>(frame_.poses.size() + 1));
    const std::int64_t from = std::max<std::int64_t>(step - static_cast<std::int64_t>(frames) - 1, 0);
    if (step < frame_.step || from > frame_.step) {
        frame_ = recording_.frame(from);
        record_ = Record(frame_);
    }
    while (frame_.step < step) {
        frame_ = recording_.frame(frame_.step + 1);
        if (!frame_.report.blownUp) record_.observe(frame_, nullptr);
        tracer_.see(frame_);
    }
    retune();
}

void Playback::follow(const Followed& followed) {
    tracer_.follow(followed);
    tracer_.see(frame_);
}

void Playback::work() {
    tracer_.workOnPast(frame_, 0, [this](std::int64_t step) -> Tracer::Frames {
        return [this, step, frame = FrameRecord()]() mutable -> const FrameRecord& {
            return frame = recording_.frame(step++);
        };
    });
}

void Playback::describe(Snapshot& snapshot, bool withContacts) const {
    const auto figures = recording_.figures();
    std::int64_t from = frame_.step;
    while (from > 0 && figures[from - 1].solver == frame_.params.solver) --from;
    const auto steps = figures.subspan(from + 1, frame_.step - from);
    std::vector<double> stepMs;
    for (const FrameFigures& step : steps.last(std::min(steps.size(), StepTimes::kSteps)))
        stepMs.push_back(step.report.totalMs);

    WorldSnapshot& world = snapshot.worlds.emplace_back(snapshotOf(frame_, withContacts));
    static_cast<Annals&>(world) = chronicle_.annals();
    world.tuning = tuning_;
    world.measuredSteps = std::ssize(steps);
    world.run = summaryOf(steps);
    world.stepTimes = summarize(std::move(stepMs));
    world.since = figures[from].time;
    world.record = record_;
    world.trace = tracer_.trace();
}

Branch Playback::toBranch() const {
    Script script{std::make_shared<const Start>(Start{scene(), tuningOf(scene().model, scene().params)}), {}, {}};
    for (const TimedInput& timed : recording_.inputs()) script.inputs.add({timed.step, timed.input});
    double work = 0;
    for (const FrameFigures& step : recording_.figures()) {
        work += step.report.totalMs / 1000;
        script.marks.add({step.time, step.hash, work});
    }
    return {std::move(script), chronicle_};
}

void Playback::writeAnnals() {
    const auto figures = recording_.figures();
    for (std::size_t i = 1; i < figures.size() && !figures[i].report.blownUp; ++i) {
        const FrameFigures& step = figures[i];
        // A frame's own solver is the one after its inputs.
        chronicle_.addStep(figures[i - 1].time, step.time,
                           {step.metrics, step.report, step.crowd, step.efforts, step.step, figures[i - 1].solver});
    }
    for (const Event& event : recording_.events()) chronicle_.addEvent(event);
    if (recording_.inputs().empty()) return;
    const std::shared_ptr<const Model> lastModel = recording_.frame(lastStep()).model;
    for (const TimedInput& timed : recording_.inputs())
        chronicle_.addInput(timed.step, figures[timed.step].time, timed.input, *lastModel);
}

void Playback::retune() {
    const Model& model = *frame_.model;
    tuning_ = tuningOf(model, frame_.params);
    for (const ArmState& arm : frame_.arms) tuning_.arms.push_back(arm.command);
    for (int i = 0; i < std::ssize(model.joints); ++i) {
        if (model.joints[i].drive != scene().model.joints[i].drive) tuning_.drives[i] = model.joints[i].drive;
        if (model.joints[i].type == JointType::SphereOnSphere) tuning_.spheres[i] = model.spheresOf(i);
    }
}

}  // namespace jostle::app
