#include "app/viewer/physics/commands.h"

#include <algorithm>

namespace jostle::app {
namespace {

void applyEdit(const Edit& edit, Settings& settings) {
    std::visit(
        Overloaded{[&](const SetGravity& set) { settings.gravity = set.gravity; },
                   [&](const SetTimeStep& set) { settings.dt = set.dt; },
                   [&](const SetMaterial& set) {
                       Material& material = settings.materials.at(set.material);
                       material.friction = set.friction;
                       material.restitution = set.restitution;
                   },
                   [&](const SetJointDrive& set) { settings.drives[set.joint] = set.drive; },
                   [&](const SetSpheres& set) { settings.spheres[set.joint] = set.spheres; }, [](const auto&) {}},
        edit);
}

}  // namespace

bool isStale(const Command& command, int run) {
    const auto* change = std::get_if<EditWorld>(&command);
    return change != nullptr && change->run != run;
}

void applyToSettings(const Command& command, Settings& settings) {
    std::visit(Overloaded{[&](const StepOnce&) { settings.paused = true; },
                          [&](const SetPaused& set) { settings.paused = set.paused; },
                          [&](const SetTimeScale& set) {
                              settings.timeScale = std::clamp(set.scale, kMinTimeScale, kMaxTimeScale);
                          },
                          [&](const SetSolver& set) {
                              settings.params.solver = set.solver;
                              settings.split = false;
                          },
                          [&](const SetSplit& set) { settings.split = set.split; },
                          [&](const SetCuda& set) { settings.cuda = set.cuda; },
                          [&](const SetWantContacts& set) { settings.wantContacts = set.want; },
                          [&](const SetParam& set) {
                              set.param->set(settings.params, std::clamp(set.value, set.param->min, set.param->max));
                          },
                          [&](const EditWorld& change) { applyEdit(change.edit, settings); }, [](const auto&) {}},
               command);
}

}  // namespace jostle::app
