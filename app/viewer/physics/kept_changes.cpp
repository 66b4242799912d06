#include "app/viewer/physics/kept_changes.h"

namespace jostle::app {
namespace {

bool operator==(const SpherePair& a, const SpherePair& b) {
    return a.centerA == b.centerA && a.centerB == b.centerB && a.radiusA == b.radiusA && a.radiusB == b.radiusB &&
           a.rolling == b.rolling;
}

void carryParams(const SceneInfo& was, const Tuning& current, Tuning& next) {
    const Params& initial = was.initial.params;
    if (current.params.solver != initial.solver) next.params.solver = current.params.solver;
    for (const ParamInfo& param : paramTable()) {
        if (param.get(current.params) != param.get(initial)) param.set(next.params, param.get(current.params));
    }
}

/// Gravity, the time step and the materials, which go by name as the file may have changed.
void carryWorld(const SceneInfo& was, const Tuning& current, Tuning& next) {
    if (current.gravity != was.initial.gravity) next.gravity = current.gravity;
    if (current.dt != was.initial.dt) next.dt = current.dt;
    for (std::size_t i = 0; i < std::min(current.materials.size(), was.initial.materials.size()); ++i) {
        const Material &initial = was.initial.materials[i], &is = current.materials[i];
        const auto same = std::ranges::find(next.materials, is.name, &Material::name);
        if (same == next.materials.end()) continue;
        if (is.friction != initial.friction) same->friction = is.friction;
        if (is.restitution != initial.restitution) same->restitution = is.restitution;
        if (is.restitutionStated != initial.restitutionStated) same->restitutionStated = is.restitutionStated;
    }
}

/// Each joint as a whole, if the file still has that joint in that place.
void carryJoints(const SceneInfo& was, const Tuning& current, Model& model, Tuning& next) {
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

/// If the file now has another arm, that refuses the command and starts as the file says.
std::vector<Input> carryArms(const SceneInfo& was, const Tuning& current, const Model& model) {
    std::vector<Input> inputs;
    for (int i = 0; i < std::ssize(current.arms) && i < std::ssize(model.arms); ++i) {
        if (!sameCommand(current.arms[i], was.initial.arms[i])) inputs.emplace_back(SetArm{i, current.arms[i]});
        if (current.gripForces.contains(i)) inputs.emplace_back(SetGripForce{i, current.gripForces.at(i)});
    }
    return inputs;
}

/// What a run starts with that is not the scene's own; empty if nothing is.
std::string keptChanges(const Tuning& initial, const Start& start) {
    const Tuning& next = start.tuning;
    const auto sameSurface = [](const Material& a, const Material& b) {
        return a.friction == b.friction && a.restitution == b.restitution && a.restitutionStated == b.restitutionStated;
    };
    if (next.gravity != initial.gravity || next.dt != initial.dt ||
        !std::ranges::equal(next.materials, initial.materials, sameSurface)) {
        return "Your changes in the World tab still hold";
    }
    if (!next.drives.empty() || !next.spheres.empty()) return "Your changes to the joints still hold";
    if (!start.inputs.empty()) return "Your commands to the arm still hold";
    if (next.crowd != initial.crowd) return "Your changes to the crowd still hold";
    Params params = next.params;
    params.solver = initial.params.solver;
    return params == initial.params ? "" : "Your changes to the solver's settings still hold";
}

}  // namespace

Tuning initialTuning(const Scene& scene) {
    Tuning tuning = tuningOf(scene.model, scene.params);
    if (scene.model.arms.empty()) return tuning;
    const Simulation simulation(scene.model, scene.params);
    for (int arm = 0; arm < std::ssize(scene.model.arms); ++arm) tuning.arms.push_back(simulation.arm(arm).command);
    return tuning;
}

CrowdSettings carryCrowd(const CrowdSettings& was, const CrowdSettings& current, CrowdSettings next) {
    const auto carry = [&](auto... fields) {
        ((next.*fields = current.*fields != was.*fields ? current.*fields : next.*fields), ...);
    };
    carry(&CrowdSettings::layout, &CrowdSettings::count, &CrowdSettings::seed, &CrowdSettings::density,
          &CrowdSettings::speed, &CrowdSettings::doorWidth, &CrowdSettings::roughness);
    return next;
}

Start carryOver(const SceneInfo& was, const Tuning& current, Carry carry, Scene scene, const Tuning& initial) {
    Start start{std::move(scene), {}};
    Model& model = start.scene.model;
    Tuning& next = start.tuning = tuningOf(model, start.scene.params);
    carryParams(was, current, next);
    if (carry != Carry::Params) carryWorld(was, current, next);
    if (carry == Carry::All) {
        carryJoints(was, current, model, next);
        start.inputs = carryArms(was, current, model);
    }
    start.scene.params = next.params;
    model.gravity = next.gravity;
    model.dt = next.dt;
    model.materials = next.materials;
    start.interference = keptChanges(initial, start);
    return start;
}

Scene editedScene(const Branch& branch) {
    Scene scene = branch.script().start->scene;
    Simulation scratch(*branch.edited().model);
    for (BodyIndex i = 0; i < std::ssize(scratch.model().info); ++i) {
        if (scratch.model().info[i].thrown && !scratch.model().info[i].removed) scratch.apply(RemoveBody{i});
    }
    scene.model = scratch.model();
    scene.params = branch.world().tuning().params;
    return scene;
}

Start startEdited(const SceneInfo& was, const Branch& branch) {
    const Tuning& current = branch.world().tuning();
    Start start{editedScene(branch), {}, {}, branch.edited().undo, "Your edits to the scene still hold"};
    const Model& model = start.scene.model;
    start.tuning = tuningOf(model, start.scene.params);
    for (int i = 0; i < std::ssize(model.joints); ++i) {
        if (model.joints[i].drive != was.model->joints[i].drive) start.tuning.drives[i] = model.joints[i].drive;
        if (current.spheres.contains(i)) start.tuning.spheres[i] = model.spheresOf(i);
    }
    start.inputs = carryArms(was, current, model);
    return start;
}

}  // namespace jostle::app
