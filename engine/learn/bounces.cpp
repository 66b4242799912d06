#include "engine/learn/bounces.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/require.h"
#include "engine/learn/restitution_fit.h"
#include "engine/learn/trained_model.h"
#include "engine/model/edit.h"

namespace jostle {
namespace {

constexpr int kGradientSteps = 3;
constexpr double kGradientRate = 0.01;

/// A shift this near to its best stays, so that the rounding of a bounce's speeds never moves it.
constexpr double kSettled = 1e-5;

BounceMemory& memoryOf(int pair, std::vector<BounceMemory>& memory) {
    const auto place = std::ranges::lower_bound(memory, pair, {}, &BounceMemory::pair);
    return place != memory.end() && place->pair == pair ? *place : *memory.insert(place, BounceMemory{pair});
}

/// All but its parting speed.
SeenBounce bounceOf(const Model& model, const Contact& contact, double closing) {
    const Body &a = model.bodies[contact.a], &b = model.bodies[contact.b];
    const auto law = lawBetween(model, a.material, b.material);
    return law ? SeenBounce{law->pair, closing, 0, law->at(closing, a.mass, b.mass)} : SeenBounce{};
}

}  // namespace

double LawInUse::at(double closing, double massA, double massB) const {
    if (order == Order::StandIn || massA == massB) return law->at(closing, RestitutionLaw::kEqualMasses);
    const double share = massA == 0 ? 1 : massB == 0 ? 0 : massA / (massA + massB);
    return law->at(closing, order == Order::Swapped ? 1 - share : share);
}

double LawInUse::nominal() const { return std::max(at(1, 1, 1), 1e-3); }

std::optional<std::array<std::string_view, 2>> presetsBetween(const Model& model, int materialA, int materialB) {
    const Material &a = model.materials[materialA], &b = model.materials[materialB];
    if (a.preset.empty() && b.preset.empty()) return std::nullopt;
    const auto states = [&](const MaterialPair& pair) {
        return pair.restitution && std::minmax(pair.a, pair.b) == std::minmax(materialA, materialB);
    };
    if (a.statesRestitution() || b.statesRestitution() || std::ranges::any_of(model.materialPairs, states)) {
        return std::nullopt;
    }
    return std::array<std::string_view, 2>{(a.preset.empty() ? b : a).preset, (b.preset.empty() ? a : b).preset};
}

std::optional<LawInUse> lawBetween(const Model& model, int materialA, int materialB) {
    const auto presets = presetsBetween(model, materialA, materialB);
    if (!presets || !model.trained) return std::nullopt;
    const RestitutionTable& table = model.trained->restitution;
    const PairLaw* pair = table.findPair((*presets)[0], (*presets)[1]);
    if (pair == nullptr) return std::nullopt;
    using enum LawInUse::Order;
    const bool standIn = model.materials[materialA].preset.empty() || model.materials[materialB].preset.empty();
    const LawInUse::Order order = pair->a == (*presets)[0] ? Same : Swapped;
    return LawInUse{static_cast<int>(pair - table.pairs.data()), &pair->law, standIn ? StandIn : order};
}

double BounceLaws::restitution(const Contact& contact, double closing) const {
    const SeenBounce bounce = bounceOf(*model, contact, closing);
    if (bounce.pair < 0) return contact.restitution;
    const auto learned = std::ranges::find(memory, bounce.pair, &BounceMemory::pair);
    return std::clamp(bounce.trained + (learned != memory.end() ? learned->shift : 0), 0.0, 1.0);
}

void BounceLaws::note(std::size_t index, const Contact& contact, double closing, double parting) const {
    seen[index] = bounceOf(*model, contact, closing);
    seen[index].parting = parting;
}

bool usesPresets(const Model& model) {
    return model.trained && std::ranges::any_of(model.materials, [](const Material& m) { return !m.preset.empty(); });
}

void teachBounce(const Model& model, const TeachBounce& bounce, std::vector<BounceMemory>& memory) {
    constexpr double kFastest = 1e6;
    require(model.trained && bounce.pair >= 0 && bounce.pair < sizeOf(model.trained->restitution.pairs),
            "the pair of materials does not exist");
    require(bounce.closing > 0 && bounce.closing < kFastest, "a bounce needs a positive closing speed");
    require(bounce.parting >= 0 && bounce.parting <= bounce.closing, "a bounce cannot end faster than it began");
    const double trained =
        model.trained->restitution.pairs[bounce.pair].law.at(bounce.closing, RestitutionLaw::kOnFloor);
    BounceMemory& pair = memoryOf(bounce.pair, memory);
    ++pair.taught;
    pair.taughtWeight += bounce.closing * bounce.closing;
    pair.taughtMoment += bounce.closing * (bounce.parting - trained * bounce.closing);
    pair.lastClosing = bounce.closing;
    pair.lastParting = bounce.parting;
}

void learnFromBounces(std::span<const SeenBounce> seen, std::vector<BounceMemory>& memory) {
    for (const SeenBounce& bounce : seen) {
        if (bounce.pair >= 0) memoryOf(bounce.pair, memory);
    }
    for (BounceMemory& pair : memory) {
        double weight = kRestitutionRegulariser + pair.taughtWeight, moment = pair.taughtMoment;
        for (const SeenBounce& bounce : seen) {
            if (bounce.pair != pair.pair) continue;
            weight += bounce.closing * bounce.closing;
            moment += bounce.closing * (bounce.parting - bounce.trained * bounce.closing);
            ++pair.simulated;
            pair.lastClosing = bounce.closing;
            pair.lastParting = bounce.parting;
        }
        if (std::abs(pair.shift - moment / weight) < kSettled) continue;
        for (int i = 0; i < kGradientSteps; ++i)
            pair.shift -= kGradientRate * 2 * (pair.shift * weight - moment) / weight;
    }
}

}  // namespace jostle
