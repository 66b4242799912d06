#include "engine/control/resistance.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/state.h"

namespace jostle {

bool anyResistance(const Model& model) {
    const auto resists = [](const auto& material) {
        return material.rollingResistance > 0.0 || material.spinningResistance > 0.0;
    };
    return std::ranges::any_of(model.materials, resists) || std::ranges::any_of(model.materialPairs, resists);
}

void findResistances(const Model& model, std::span<const Contact> contacts, std::span<const Resistance> previous,
                     std::vector<Resistance>& out) {
    out.clear();
    if (!anyResistance(model)) return;
    auto old = previous.begin();
    for (int first = 0, end = 0; first < sizeOf(contacts); first = end) {
        const auto pair = bodiesOf(contacts[first]);
        while (end < sizeOf(contacts) && bodiesOf(contacts[end]) == pair) ++end;
        const auto [a, b] = pair;
        const Surface surface = model.surfaceOf(model.bodies[a].material, model.bodies[b].material);
        if (surface.rollingResistance <= 0 && surface.spinningResistance <= 0) continue;
        while (old != previous.end() && bodiesOf(*old) < pair) ++old;
        const bool known = old != previous.end() && bodiesOf(*old) == pair;
        out.push_back({a, b, first, end - first, static_cast<float>(surface.rollingResistance),
                       static_cast<float>(surface.spinningResistance), known ? old->torque : Vec3f{}});
    }
}

}  // namespace jostle
