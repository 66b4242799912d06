#include "engine/io/builtin/scenarios.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/io/dice.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

using enum Scenario::Layout;

constexpr int kOfAFamily = 40;

struct Family {
    std::string_view name;
    std::vector<Scenario::Layout> layouts;
    int fewest, most;
    double smallest, largest;  ///< [m]
    double mostMassRatio;
};

/// One column of a Latin hypercube: each fortieth of 0 to 1 is drawn once, so no range has a gap.
std::vector<double> strata(Dice& dice) {
    std::vector<double> shares(kOfAFamily);
    std::iota(shares.begin(), shares.end(), 0.0);
    for (int i = kOfAFamily - 1; i > 0; --i) std::swap(shares[i], shares[dice.below(i + 1)]);
    for (double& share : shares) share /= kOfAFamily - 1;
    return shares;
}

double onLogScale(double low, double high, double share) { return low * std::pow(high / low, share); }

/// So that a description gives the very figure, and no library's last bit enters a scene.
double toParts(double value, double parts) { return std::round(value * parts) / parts; }

std::vector<Scenario> drawScenarios() {
    const std::array families{Family{"spheres", {Thrown, Shaken}, 24, 600, 0.04, 0.5, 100},
                              Family{"boxes", {Thrown, Shaken, Stacked}, 12, 250, 0.05, 0.8, 100},
                              Family{"chains", {Swinging, Draped, Driven}, 6, 30, 0.15, 0.6, 30}};
    std::vector<Scenario> scenarios(kOfAFamily * families.size());
    for (std::uint32_t f = 0; f < families.size(); ++f) {
        const Family& family = families[f];
        Dice dice{f};
        std::array<std::vector<double>, 6> shares;
        for (std::vector<double>& column : shares) column = strata(dice);
        const auto& [count, size, massRatio, friction, restitution, speed] = shares;
        for (std::uint32_t i = 0; i < kOfAFamily; ++i) {
            const auto place = static_cast<std::uint32_t>(i * families.size() + f);
            scenarios[place] = {fmt::format("suite_{}_{:02}", family.name, i + 1),
                                family.name,
                                family.layouts[i % family.layouts.size()],
                                static_cast<int>(std::lround(onLogScale(family.fewest, family.most, count[i]))),
                                toParts(onLogScale(family.smallest, family.largest, size[i]), 1000),
                                toParts(onLogScale(1, family.mostMassRatio, massRatio[i]), 10),
                                toParts(0.1 + 0.9 * friction[i], 100),
                                toParts(0.8 * restitution[i], 100),
                                toParts(onLogScale(0.2, 5, speed[i]), 100),
                                place};
        }
    }
    return scenarios;
}

std::vector<Scenario> drawPiles() {
    constexpr int kLayers = 8;
    std::vector<Scenario> piles;
    for (const int across : {3, 4, 6, 8, 11, 16, 23}) {
        const int count = across * across * kLayers;
        piles.push_back({fmt::format("suite_pile_{}", count), "piles", Poured, count, 0.1, 1, 0.5, 0, 0.2, 0});
    }
    return piles;
}

}  // namespace

std::string_view Scenario::layoutName() const {
    constexpr std::array<std::string_view, 7> kNames{"thrown", "shaken", "stacked", "swinging",
                                                     "draped", "driven", "poured"};
    return kNames[static_cast<std::size_t>(layout)];
}

std::string Scenario::description() const {
    constexpr std::array<std::string_view, 7> kDoings{"are thrown into a bin",
                                                      "are thrown into a bin whose floor jolts every 5 s",
                                                      "form a wall, at which the heaviest is thrown",
                                                      "swing against a bar",
                                                      "fall across two logs",
                                                      "are dragged round by a crank with a torque limit",
                                                      "are poured into a bin, eight deep"};
    const std::string_view things = family == "chains" ? "links" : family == "piles" ? "spheres" : family;
    return fmt::format("{} {} of {}{} m {}. Mass ratio {}, friction {}, restitution {}, speed {} m/s.", count, things,
                       layout == Thrown || layout == Shaken ? "up to " : "", size,
                       kDoings[static_cast<std::size_t>(layout)], massRatio, friction, restitution, speed);
}

std::span<const Scenario> suiteScenarios() {
    static const std::vector<Scenario> scenarios = drawScenarios();
    return scenarios;
}

std::span<const Scenario> suitePiles() {
    static const std::vector<Scenario> piles = drawPiles();
    return piles;
}

const Scenario* findScenario(std::string_view name) {
    for (const auto list : {suiteScenarios(), suitePiles()}) {
        const auto found =
            std::ranges::find_if(list, [&](const Scenario& known) { return sameWord(known.name, name); });
        if (found != list.end()) return &*found;
    }
    return nullptr;
}

}  // namespace jostle
