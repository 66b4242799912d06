// What all plots against time share.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The figure over a plot covers this long, so that it can be read [s].
inline constexpr double kReadoutSeconds = 0.5;

inline constexpr Font kAxisFont{12, false};

struct Curve {
    std::vector<double> times, values;  ///< A value that is not a number breaks the line.
};

/// The solver's samples in the plots' span of time, merged to about one for each of `width` pixels.
std::vector<Sample> shownSamples(const Snapshot& snapshot, std::size_t branch, float width);

Curve curveOf(std::span<const Sample> samples, const std::function<double(const Sample&)>& read);

/// Begins a plot with its time axis. If it returns true, set the value axis, draw, and call ImPlot::EndPlot().
bool beginTimePlot(const Snapshot& snapshot, const Rect& area);

void setTicks(int axis, const std::vector<double>& ticks, const std::function<std::string(double)>& label);

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least);

std::vector<double> multiples(double step, double low, double high);

/// `weight` is in design units.
void plotCurve(const Curve& curve, ImU32 color, float weight);

/// While the pointer is on the plot, marks its time and shows a tooltip, to which `rows` adds.
void drawCursor(const std::function<void(double time)>& rows);

/// The efforts of the robot in the Robot tab against their limits, with a plot for each running solver. The joints'
/// colours are explained in `legend`.
void drawTorquePlots(const Frame& frame, Rect legend, Rect area);

}  // namespace jostle::app
