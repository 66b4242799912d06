#include "app/viewer/physics/commands.h"

#include <algorithm>

namespace jostle::app {
namespace {

void applyEdit(const Edit& edit, Settings& settings) {
    std::visit(Overloaded{[&](const SetGravity& set) { settings.gravity = set.gravity; },
                          [&](const SetTimeStep& set) { settings.dt = set.dt; },
                          [&](const SetMaterial& set) {
                              Material& material = settings.materials.at(set.material);
                              material.friction = set.friction;
                              material.restitution = set.restitution;
                          },
                          [&](const SetJointDrive& set) { settings.drives[set.joint] = set.drive; },
                          [&](const SetSpheres& set) { settings.spheres[set.joint] = set.spheres; },
                          [&](const SetArm& set) { settings.arms.at(set.arm) = set.command; },
                          [&](const SetCrowd& set) { settings.crowd = set.settings; }, [](const auto&) {}},
               edit);
}

}  // namespace

bool isStale(const Command& command, int run) {
    const auto* change = std::get_if<EditWorld>(&command);
    return change != nullptr && change->run != run;
}

bool startsRun(const Command& command) {
    return std::holds_alternative<LoadScene>(command) || std::holds_alternative<ShiftScene>(command) ||
           std::holds_alternative<Restart>(command) || std::holds_alternative<LayOutCrowd>(command) ||
           std::holds_alternative<SetFloating>(command);
}

bool sameCommand(const ArmCommand& a, const ArmCommand& b) {
    const Quat &p = a.target.orientation, &q = b.target.orientation;
    const bool sameTarget =
        a.target.position == b.target.position && p.w == q.w && p.v == q.v && a.gripping == b.gripping;
    return a.mode == b.mode && a.compensateGravity == b.compensateGravity && a.pace == b.pace &&
           (a.mode != ArmMode::Target || sameTarget) && (a.mode != ArmMode::Joints || a.positions == b.positions);
}

void applyToSettings(const Command& command, Settings& settings) {
    std::visit(Overloaded{[&](const StepOnce&) { settings.paused = true; },
                          [&](const LayOutCrowd& crowd) {
                              if (settings.crowd) settings.crowd = crowd.settings;
                          },
                          [&](const SetFloating& set) { settings.floating = set.floating; },
                          [&](const SetPaused& set) { settings.paused = set.paused; },
                          [&](const SetTimeScale& set) {
                              settings.timeScale = std::clamp(set.scale, kMinTimeScale, kMaxTimeScale);
                          },
                          [&](const SetSolver& set) {
                              settings.params.solver = set.solver;
                              settings.split = false;
                          },
                          [&](const SetSplit& set) { settings.split = set.split; },
                          [&](const Follow& follow) { settings.followed = follow.followed; },
                          [&](const SetCuda& set) { settings.cuda = set.cuda; },
                          [&](const SetWantContacts& set) { settings.wantContacts = set.want; },
                          [&](const SetParam& set) {
                              set.param->set(settings.params, std::clamp(set.value, set.param->min, set.param->max));
                          },
                          [&](const EditWorld& change) { applyEdit(change.edit, settings); }, [](const auto&) {}},
               command);
}

}  // namespace jostle::app
