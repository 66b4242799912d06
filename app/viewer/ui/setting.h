#pragma once

#include "app/viewer/ui/frame.h"
#include "app/viewer/ui/slider.h"

namespace jostle::app {

/// In design units.
inline constexpr float kSettingHeight = 22;

struct Setting {
    std::string key;  ///< Unique in the sidebar.
    std::string_view label, unit, help;
    std::optional<Range> range;  ///< Empty for a switch, which is 0 or 1.
    std::string note = {};       ///< Follows the help.

    std::span<const std::string_view> choices{};  ///< If there are any, the value is a place among them.
};

/// A label, a control and a reset. Returns the new value, if it changed.
std::optional<double> drawSetting(const Frame& frame, const Setting& setting, double value, double initial,
                                  ImU32 accent = kDimText);

/// The same, changing `value` in place. Returns whether it did.
bool editSetting(const Frame& frame, const Setting& setting, double& value, double initial, ImU32 accent);

bool drawSwitch(const Frame& frame, std::string_view label, std::string_view help, bool& on, bool initial,
                ImU32 accent = kDimText);

struct Option {
    std::string_view label, help;
};

/// A row of buttons of which one is chosen, or none if `chosen` is beyond them. Returns another that was clicked.
std::optional<std::size_t> drawChoices(const Frame& frame, std::string_view key, Rect row,
                                       std::span<const Option> options, std::size_t chosen);

/// The same after a label, at the cursor of the present window.
std::optional<std::size_t> drawOptions(const Frame& frame, std::string_view label, std::span<const Option> options,
                                       std::size_t chosen);

/// Arrows that go round `count` things, cut from the right of `row`.
void drawStepper(const Frame& frame, Rect& row, std::string_view thing, int& index, int count);

}  // namespace jostle::app
