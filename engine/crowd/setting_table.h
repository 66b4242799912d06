#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "engine/crowd/crowd_settings.h"

namespace jostle {

struct CrowdLayoutInfo {
    std::string_view key, label, help;
};

/// By CrowdLayout.
inline constexpr auto kCrowdLayouts = std::to_array<CrowdLayoutInfo>({
    {"streams", "Opposing streams", "Two streams meet head on in a ring with pillars, and sort themselves into lanes."},
    {"bottleneck", "Bottleneck", "People press through one door, and walk round to join the queue again."},
    {"crossing", "Crossing", "Two streams, each in its own ring, cross at right angles."},
    {"crush", "Crush", "A standing crowd presses towards a stage."},
    {"corridor", "Corridor", "One stream in an empty ring, at a set density."},
});

/// One row of the table from which flags, JSON keys, sliders, range checks and help all follow.
struct CrowdSettingInfo {
    std::string_view key;    ///< For `--set crowd.KEY=VALUE` and a scene's "crowd".
    std::string_view label;  ///< For the panel.
    std::string_view unit;   ///< SI, or empty.
    std::string_view help;
    std::variant<int CrowdSettings::*, double CrowdSettings::*> field;
    double min, max;
    bool live = false;         ///< SetCrowd can change it.
    bool logarithmic = false;  ///< How a slider should spread the range.
    std::optional<CrowdLayout> onlyFor{};

    [[nodiscard]] bool isWhole() const { return field.index() == 0; }
    [[nodiscard]] bool appliesTo(CrowdLayout layout) const { return onlyFor.value_or(layout) == layout; }

    /// set() does not check the range.
    [[nodiscard]] double get(const CrowdSettings& settings) const;
    void set(CrowdSettings& settings, double value) const;
};

/// Every field but the layout.
std::span<const CrowdSettingInfo> crowdSettingTable();

/// Throws std::invalid_argument, which names the setting, if one is out of its range.
void checkCrowdSettings(const CrowdSettings& settings);

}  // namespace jostle
