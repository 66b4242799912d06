#include "app/viewer/physics/commands.h"

#include <algorithm>

#include "engine/crowd/crowd.h"

namespace jostle::app {
namespace {

/// The panels may show a frame that has fewer materials than the one which an edit was made for.
void applyEdit(const Edit& edit, Tuning& tuning) {
    std::visit(Overloaded{[&](const SetGravity& set) { tuning.gravity = set.gravity; },
                          [&](const SetTimeStep& set) { tuning.dt = set.dt; },
                          [&](const SetMaterial& set) {
                              if (set.material < 0 || set.material >= std::ssize(tuning.materials)) return;
                              set.applyTo(tuning.materials[set.material]);
                          },
                          [&](const SetJointDrive& set) { tuning.drives[set.joint] = set.drive; },
                          [&](const SetSpheres& set) { tuning.spheres[set.joint] = set.spheres; },
                          [&](const SetArm& set) { tuning.arms.at(set.arm) = set.command; },
                          [&](const SetGripForce& set) { tuning.gripForces[set.arm] = set.force; },
                          [&](const SetCrowd& set) { tuning.crowd = set.settings; }, [](const auto&) {}},
               edit);
}

}  // namespace

Tuning tuningOf(const Model& model, const Params& params) {
    return {params,   model.gravity,
            model.dt, model.materials,
            {},       {},
            {},       model.crowd ? std::optional(model.crowd->settings) : std::nullopt};
}

void applyToTuning(const Input& input, Tuning& tuning) {
    std::visit(Overloaded{[&](const Edit& edit) { applyEdit(edit, tuning); },
                          [&](const SetParam& set) { set.param->set(tuning.params, set.value); },
                          [&](const UseSolver& use) { tuning.params.solver = use.solver; }},
               input);
}

std::optional<Input> inputOf(const Command& command) {
    if (const auto* change = std::get_if<EditWorld>(&command)) return change->edit;
    if (const auto* set = std::get_if<SetBranchSolver>(&command)) return UseSolver{set->solver};
    if (const auto* set = std::get_if<SetParam>(&command))
        return SetParam{set->param, std::clamp(set->value, set->param->min, set->param->max)};
    return std::nullopt;
}

bool isStale(const Command& command, int run) {
    const auto* change = std::get_if<EditWorld>(&command);
    return change != nullptr && change->run != run;
}

bool startsRun(const Command& command) {
    return isOneOf<LoadScene, ShiftScene, Restart, Reload, LayOutCrowd, SetFloating>(command);
}

bool sameCommand(const ArmCommand& a, const ArmCommand& b) {
    const Quat &p = a.target.orientation, &q = b.target.orientation;
    const bool sameTarget =
        a.target.position == b.target.position && p.w == q.w && p.v == q.v && a.gripping == b.gripping;
    return a.mode == b.mode && a.compensateGravity == b.compensateGravity && a.pace == b.pace &&
           (a.mode != ArmMode::Target || sameTarget) && (a.mode != ArmMode::Joints || a.positions == b.positions);
}

void applyToSettings(const Command& command, Settings& settings) {
    if (const auto input = inputOf(command)) applyToTuning(*input, settings);
    if (isOneOf<StepOnce, Seek, SeekTime, SeekBy>(command)) settings.paused = true;
    const auto setFork = [&](bool split, Reach reach) {
        settings.split = split;
        settings.reach = reach;
    };
    std::visit(
        Overloaded{
            [&](const LayOutCrowd& crowd) {
                if (settings.crowd) settings.crowd = crowd.settings;
            },
            [&](const SetFloating& set) { settings.floating = set.floating; },
            [&](const SetPaused& set) { settings.paused = set.paused; },
            [&](const SetTimeScale& set) { settings.timeScale = std::clamp(set.scale, kMinTimeScale, kMaxTimeScale); },
            [&](const SetSolver& set) {
                settings.params.solver = set.solver;
                setFork(false, Reach::Both);
            },
            [&](const SetSplit& set) { setFork(set.split, Reach::Both); },
            [&](const Fork&) { setFork(true, Reach::B); }, [&](const KeepBranch&) { setFork(false, Reach::Both); },
            [&](const SetReach& set) { settings.reach = settings.split ? set.reach : Reach::Both; },
            [&](const SetHistoryBudget& set) { settings.historyBudget = set.bytes; },
            [&](const SetPauseOn& set) { settings.pauseOn[static_cast<std::size_t>(set.kind)] = set.pause; },
            [&](const Follow& follow) { settings.followed = follow.followed; },
            [&](const SetWantCheck& set) {
                settings.wantCheck = set.want;
                settings.paused |= set.want;
            },
            [&](const SetCuda& set) { settings.cuda = set.cuda; },
            [&](const SetWantContacts& set) { settings.wantContacts = set.want; }, [](const auto&) {}},
        command);
}

}  // namespace jostle::app
