#include "app/viewer/physics/kept_changes.h"

namespace jostle::app {
namespace {

bool operator==(const SpherePair& a, const SpherePair& b) {
    return a.centerA == b.centerA && a.centerB == b.centerB && a.radiusA == b.radiusA && a.radiusB == b.radiusB &&
           a.rolling == b.rolling;
}

}  // namespace

void carryParams(const SceneInfo& was, const Settings& current, Settings& next) {
    const Params& initial = was.initial.params;
    if (current.params.solver != initial.solver) next.params.solver = current.params.solver;
    for (const ParamInfo& param : paramTable()) {
        if (param.get(current.params) != param.get(initial)) param.set(next.params, param.get(current.params));
    }
}

void carryWorld(const SceneInfo& was, const Settings& current, Settings& next) {
    if (current.gravity != was.initial.gravity) next.gravity = current.gravity;
    if (current.dt != was.initial.dt) next.dt = current.dt;
    for (std::size_t i = 0; i < current.materials.size(); ++i) {
        const Material &initial = was.initial.materials[i], &is = current.materials[i];
        const auto same = std::ranges::find(next.materials, is.name, &Material::name);
        if (same == next.materials.end()) continue;
        if (is.friction != initial.friction) same->friction = is.friction;
        if (is.restitution != initial.restitution) same->restitution = is.restitution;
    }
}

void carryJoints(const SceneInfo& was, const Settings& current, Model& model, Settings& next) {
    const Model& initial = *was.model;
    const auto remains = [&](int i) {
        if (i >= std::ssize(model.joints)) return false;
        const Joint &old = initial.joints[i], &is = model.joints[i];
        return old.type == is.type && old.a == is.a && old.b == is.b && initial.jointNames[i] == model.jointNames[i];
    };
    for (const auto& [joint, drive] : current.drives) {
        if (remains(joint) && drive != initial.joints[joint].drive) model.setDrive(joint, next.drives[joint] = drive);
    }
    for (const auto& [joint, spheres] : current.spheres) {
        if (remains(joint) && spheres != initial.spheresOf(joint))
            model.setSpheres(joint, next.spheres[joint] = spheres);
    }
}

void carryArms(const SceneInfo& was, const Settings& current, Simulation& simulation, Settings& next) {
    for (std::size_t i = 0; i < std::min(current.arms.size(), next.arms.size()); ++i) {
        if (sameCommand(current.arms[i], was.initial.arms[i])) continue;
        try {
            simulation.apply(SetArm{static_cast<int>(i), current.arms[i]});
            next.arms[i] = current.arms[i];
        } catch (const std::invalid_argument&) {
            continue;  // The file now has another arm, which starts as the file says.
        }
    }
}

void carryCrowd(const SceneInfo& was, const Settings& current, Settings& next) {
    if (!current.crowd || !next.crowd) return;
    const auto carry = [&](auto... fields) {
        const CrowdSettings &initial = *was.initial.crowd, &is = *current.crowd;
        CrowdSettings& kept = *next.crowd;
        ((kept.*fields = is.*fields != initial.*fields ? is.*fields : kept.*fields), ...);
    };
    carry(&CrowdSettings::layout, &CrowdSettings::count, &CrowdSettings::seed, &CrowdSettings::density,
          &CrowdSettings::speed, &CrowdSettings::doorWidth, &CrowdSettings::roughness);
}

std::string keptChanges(const Settings& initial, const Settings& next) {
    const auto sameSurface = [](const Material& a, const Material& b) {
        return a.friction == b.friction && a.restitution == b.restitution;
    };
    if (next.gravity != initial.gravity || next.dt != initial.dt ||
        !std::ranges::equal(next.materials, initial.materials, sameSurface)) {
        return "Your changes in the World tab still hold";
    }
    if (!next.drives.empty() || !next.spheres.empty()) return "Your changes to the joints still hold";
    if (!std::ranges::equal(next.arms, initial.arms, sameCommand)) return "Your commands to the arm still hold";
    if (next.crowd != initial.crowd) return "Your changes to the crowd still hold";
    Params params = next.params;
    params.solver = initial.params.solver;
    return params == initial.params ? "" : "Your changes to the solver's settings still hold";
}

}  // namespace jostle::app
