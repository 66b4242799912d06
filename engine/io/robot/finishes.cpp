#include "engine/io/robot/finishes.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "engine/io/names.h"

namespace jostle::robot {
namespace {

auto gripOf(const Finish& finish) {
    const Material& m = finish.material;
    return std::tuple(finish.priority, !finish.frictionless, m.friction, m.spinningResistance, m.rollingResistance,
                      m.restitution);
}

MaterialPair mixedAsMjcf(const Finish& a, const Finish& b) {
    const Finish &one = a.priority < b.priority ? b : a, &other = b.priority < a.priority ? a : b;
    const auto larger = [&](double Material::* field) { return std::max(one.material.*field, other.material.*field); };
    return {0,
            0,
            one.frictionless && other.frictionless ? 0 : larger(&Material::friction),
            {},
            larger(&Material::rollingResistance),
            larger(&Material::spinningResistance)};
}

}  // namespace

int Finishes::materialFor(std::span<const Collision> collisions, const Link& link, Notes& notes) {
    if (std::ranges::none_of(collisions, [](const Collision& each) { return each.finish.has_value(); })) return 0;
    const auto grip = [](const Collision& each) { return gripOf(each.finish.value_or(Finish{})); };
    const auto [worst, best] = std::ranges::minmax_element(collisions, {}, grip);
    if (grip(*worst) != grip(*best)) {
        notes.repaired(link.place, "a body's shapes differ in friction, and all take that of the one that grips best",
                       inQuotes(link.name));
    }
    return best->finish ? materialOf(*best->finish) : 0;
}

int Finishes::materialOf(const Finish& finish) {
    for (const auto& [other, material] : known_) {
        if (gripOf(other) == gripOf(finish)) return material;
    }
    const std::string name = fmt::format("{} {}", robotName_, known_.size() + 1);
    const auto own = std::span(model_.materials).first(sceneMaterials_);
    auto material = static_cast<int>(std::ranges::find(own, name, &Material::name) - own.begin());
    if (material == sceneMaterials_) {
        material = static_cast<int>(model_.materials.size());
        model_.materials.emplace_back(finish.material).name = name;
    }
    known_.emplace_back(finish, material);
    if (!mixesAsMjcf_) return material;
    for (const auto& [other, otherMaterial] : known_) {
        // A material mixes with itself as MJCF has it, and so follows a change of its friction.
        if (otherMaterial == material && !finish.frictionless) continue;
        MaterialPair& pair = model_.materialPairs.emplace_back(mixedAsMjcf(finish, other));
        std::tie(pair.a, pair.b) = std::pair(otherMaterial, material);
    }
    return material;
}

}  // namespace jostle::robot
