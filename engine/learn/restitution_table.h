#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/learn/restitution_law.h"

namespace jostle {

/// A named material, which a scene's material may select.
struct Preset {
    std::string name;  ///< In lower case.
    std::optional<double> friction{};
    std::optional<double> density{};  ///< [kg/m^3]

    bool operator==(const Preset&) const = default;
};

struct PairLaw {
    std::string a, b;  ///< Names of presets.
    RestitutionLaw law{};
    bool measured = false;  ///< Fitted to drop tests, and not to finite elements.
    int samples = 0;        ///< That it was fitted to.
    double error = 0;       ///< The largest, on the held-out cases or on the drop tests themselves.

    [[nodiscard]] bool joins(std::string_view one, std::string_view other) const {
        return (a == one && b == other) || (a == other && b == one);
    }
    bool operator==(const PairLaw&) const = default;
};

struct RestitutionTable {
    std::vector<Preset> presets;
    std::vector<PairLaw> pairs;

    /// These return null if there is none.
    [[nodiscard]] const Preset* findPreset(std::string_view name) const {
        const auto found = std::ranges::find(presets, name, &Preset::name);
        return found != presets.end() ? &*found : nullptr;
    }
    [[nodiscard]] const PairLaw* findPair(std::string_view a, std::string_view b) const {
        const auto found = std::ranges::find_if(pairs, [&](const PairLaw& pair) { return pair.joins(a, b); });
        return found != pairs.end() ? &*found : nullptr;
    }

    [[nodiscard]] std::vector<std::string_view> presetNames() const {
        std::vector<std::string_view> names(presets.size());
        std::ranges::transform(presets, names.begin(), &Preset::name);
        return names;
    }

    bool operator==(const RestitutionTable&) const = default;
};

}  // namespace jostle
