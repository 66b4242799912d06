#pragma once

#include <optional>
#include <string_view>

#include "app/viewer/ui/widgets.h"

namespace jostle::app {

/// How values spread along a slider.
struct Range {
    double min = 0, max = 1;
    bool logarithmic = false;  ///< If min is 0, the slider spans six decades and ends in 0.
    bool whole = false;
    bool open = false;       ///< A typed value may lie beyond the ends.
    double endless = 0;      ///< If it is an infinity, that end of the slider stands for it: no limit.
    bool onRelease = false;  ///< A drag gives only its last value, as each change is costly.

    /// From 0 to 1.
    [[nodiscard]] double positionOf(double value) const;

    /// Rounded to a number that one would type.
    [[nodiscard]] double valueAt(double position) const;
};

/// Returns the new value, if it changed. Ctrl-click or right-click asks for it as a number.
std::optional<double> slider(std::string_view id, const Rect& box, double value, const Range& range,
                             std::string_view unit, ImU32 accent);

/// The body of a popup in which a value is typed. It stays open until the value is one that fits.
std::optional<double> askForNumber(double value, const Range& range, std::string_view unit);

/// A tick on a slider, for where something really is.
void markSlider(const Rect& box, const Range& range, double value);

/// Shows only while the value differs from `initial`. Returns whether it was clicked. `word` may name `initial`.
bool resetButton(const Rect& box, double value, double initial, std::string_view unit, std::string_view word = {});

}  // namespace jostle::app
