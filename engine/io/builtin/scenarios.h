// The scenes of `jostle suite`. loadScene() knows them by name, but they are too many to be listed as built-in scenes.
#pragma once

#include "engine/io/scene.h"

namespace jostle {

inline constexpr double kScenarioSeconds = 60, kPileSeconds = 3;

struct Scenario {
    enum class Layout : std::uint8_t { Thrown, Shaken, Stacked, Swinging, Draped, Driven, Poured };

    std::string name;
    std::string_view family;  ///< "spheres", "boxes" or "chains"; "piles" for those that only measure cost.
    Layout layout = Layout::Thrown;
    int count = 0;         ///< Of moving bodies.
    double size = 0;       ///< The largest diameter, edge or link [m].
    double massRatio = 1;  ///< Of the heaviest body to the lightest.
    double friction = 0, restitution = 0;
    double speed = 0;  ///< At the start, or of a driven chain's crank [m/s].
    std::uint32_t seed = 0;

    [[nodiscard]] std::string_view layoutName() const;
    [[nodiscard]] std::string description() const;
};

/// Forty of each family, which take turns.
std::span<const Scenario> suiteScenarios();

/// Piles of spheres that differ only in how wide they are, from the smallest up.
std::span<const Scenario> suitePiles();

/// Among both lists, by a name in any letter case; null if there is none.
const Scenario* findScenario(std::string_view name);

Scene buildScenario(const Scenario& scenario);

}  // namespace jostle
