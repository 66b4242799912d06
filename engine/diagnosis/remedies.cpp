#include "engine/diagnosis/remedies.h"

#include <fmt/format.h>

#include <algorithm>

namespace jostle::diagnosis {

double roundedUp(double value) {
    if (!(value > 0 && value < HUGE_VAL)) return value;
    double scale = 1;
    while (value * scale < 10) scale *= 10;
    if (scale > 1) return std::ceil(value * scale - 1e-9) / scale;
    while (value / scale >= 100) scale *= 10;
    return std::ceil(value / scale - 1e-9) * scale;
}

SetParam setting(std::string_view key, double value) {
    const ParamInfo& param = *std::ranges::find(paramTable(), key, &ParamInfo::key);
    return {&param, std::clamp(value, param.min, param.max)};
}

Remedy useOptimizer() { return {"Use the optimizer", {UseSolver{SolverKind::Optimizer}}}; }

Remedy stop(const Scrutiny& scene, BodyIndex kinematic) {
    return {"Stop " + scene.name(kinematic), {Edit{SetVelocity{kinematic, {}}}}};
}

void offerSubsteps(const Scrutiny& scene, int factor, Event& event) {
    const IslandReport* island = scene.islandOf(event.body);
    const int now = std::max(scene.frame.params.substeps, island != nullptr ? island->substeps : 1);
    const SetParam more = setting("substeps", static_cast<double>(factor) * now);
    if (more.value > now) event.remedies.push_back({fmt::format("Take {} substeps", more.value), {more}});
}

Remedy raiseFriction(const Scrutiny& scene, BodyIndex body, std::span<const BodyIndex> others, double friction) {
    const Model& model = scene.model;
    friction = roundedUp(friction);
    const auto materialOf = [&](BodyIndex i) { return model.materials[model.bodies[i].material]; };

    // Materials of their own leave other bodies alone, and no pair of materials overrules them.
    const auto coated = [&](BodyIndex i) {
        Material material = materialOf(i);
        material.friction = std::max(material.friction, friction);
        material.name = fmt::format("{}_{}", material.name, figure(material.friction));
        return Input{Edit{SetBodyMaterial{i, material}}};
    };
    Remedy remedy{fmt::format("Raise the friction to {}", figure(friction)), {coated(body)}};
    for (const BodyIndex other : others) {
        if (materialOf(other).friction < friction) remedy.inputs.push_back(coated(other));
    }
    return remedy;
}

}  // namespace jostle::diagnosis
