#include "engine/learn/presets.h"

#include <fmt/format.h>

#include <set>

#include "engine/base/parallel.h"
#include "engine/learn/bounces.h"

namespace jostle {

Material materialOf(const Preset& preset) {
    return {.name = preset.name, .friction = preset.friction.value_or(Material{}.friction), .preset = preset.name};
}

std::optional<double> densityOf(const Model& model, int material) {
    const Preset* preset =
        model.trained ? model.trained->restitution.findPreset(model.materials[material].preset) : nullptr;
    return preset != nullptr ? preset->density : std::nullopt;
}

std::vector<std::string> missingLaws(const Model& model) {
    if (!usesPresets(model)) return {};
    std::vector<int> bodies(model.materials.size()), moving(model.materials.size());
    for (const Body& body : model.bodies) {
        ++bodies[body.material];
        moving[body.material] += body.moves() ? 1 : 0;
    }
    std::set<std::string> lacks;
    for (int a = 0; a < sizeOf(bodies); ++a) {
        for (int b = 0; b <= a; ++b) {
            const bool meet = bodies[a] > 0 && bodies[b] > (a == b ? 1 : 0) && moving[a] + moving[b] > 0;
            const auto wanted = meet ? presetsBetween(model, a, b) : std::nullopt;
            if (!wanted || lawBetween(model, a, b)) continue;
            lacks.insert(
                fmt::format("{:?} will not bounce on {:?}: the trained model has no law for {} on {}. Measure "
                            "that pair, or state a restitution.",
                            model.materials[a].name, model.materials[b].name, (*wanted)[0], (*wanted)[1]));
        }
    }
    return {lacks.begin(), lacks.end()};
}

}  // namespace jostle
