// How the sandbox changes and forks the run.
#include <fmt/format.h>

#include "app/viewer/physics/live_run.h"
#include "app/viewer/physics/sandbox.h"

namespace jostle::app {

void Sandbox::changeRun(const Command& command, LiveRun& run) {
    const double lastTime = run.timeline().lastTime;
    if (notice_ && notice_->id == refusal_) notice_.reset();
    try {
        if (const auto input = inputOf(command)) {
            const auto* edit = std::get_if<EditWorld>(&command);
            run.take(*input, edit != nullptr ? edit->role : EditRole::Passing,
                     isHandsOn(*input) ? Reach::Both : settings_.reach);
        } else if (isOneOf<Undo, Redo>(command)) {
            run.stepEdits(isOneOf<Undo>(command) ? EditRole::Undo : EditRole::Redo, focus());
        } else if (const auto* wanted = std::get_if<Fork>(&command)) {
            fork(*wanted, run);
            return;
        } else if (const auto* keep = std::get_if<KeepBranch>(&command)) {
            run.keep(std::clamp(keep->branch, 0, 1));
            return;
        } else if (const auto* choice = std::get_if<SetSolver>(&command)) {
            chooseSolver(choice->solver, run);
        } else if (const auto* set = std::get_if<SetSplit>(&command)) {
            set->split ? split(run) : run.keep(run.original());
            return;
        }
    } catch (const std::invalid_argument& error) {
        notify({0, true, "That change was refused", fmt::format("Cause: {}.", error.what()), {}});
        refusal_ = notices_;
    }
    if (const double now = run.timeline().lastTime; now < lastTime) {
        notifyBriefly(
            {0,
             false,
             "The run goes on from here",
             fmt::format("Your change at {:.2f} s replaces what followed, up to {:.2f} s. Fork first to keep both.",
                         now, lastTime),
             {}});
    }
}

void Sandbox::fork(const Fork& fork, LiveRun& run) {
    run.keep(std::clamp(fork.from, 0, 1));
    const TimelineInfo timeline = run.timeline();
    std::int64_t step = std::clamp(fork.step.value_or(run.frame(0).step), timeline.firstStep, timeline.lastStep);
    if (step == run.frame(0).step && !run.canAdvance()) step = std::max(step - 1, timeline.firstStep);
    if (step != run.frame(0).step) {
        followSettings();
        seek(Seek{step});
        if (seeking()) {
            waiting_.emplace_back(Fork{{}, fork.inputs});
            return;
        }
    }
    run.fork(1);
    settings_.reach = Reach::B;
    for (const Input& input : fork.inputs) run.take(input, EditRole::Passing, Reach::B);
}

void Sandbox::split(LiveRun& run) {
    const auto isExact = [&](int branch) { return run.tuning(branch).params.solver == SolverKind::Exact; };
    if (run.branchCount() == 1 || run.tuning(0).params.solver == run.tuning(1).params.solver || isExact(0) ||
        isExact(1)) {
        run.keep(focus());
        if (isExact(0)) run.take(UseSolver{SolverKind::Optimizer}, EditRole::Passing, Reach::Both);
        const SolverKind other = otherSolver(run.tuning(0).params.solver);
        const bool copyIsA = other == SolverKind::Baseline;
        run.fork(copyIsA ? 0 : 1);
        run.take(UseSolver{other}, EditRole::Passing, copyIsA ? Reach::A : Reach::B);
    }
    settings_.reach = Reach::Both;
}

void Sandbox::chooseSolver(SolverKind solver, LiveRun& run) {
    const int other = run.branchCount() - 1 - focus();
    const bool onlyOther = run.tuning(focus()).params.solver != solver && run.tuning(other).params.solver == solver;
    run.keep(onlyOther ? other : focus());
    run.take(UseSolver{solver}, EditRole::Passing, Reach::Both);
}

}  // namespace jostle::app
