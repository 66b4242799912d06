// What all plots against time share.
#pragma once

#include "app/viewer/ui/time_axis.h"

namespace jostle::app {

inline constexpr Font kAxisFont{12, false};

struct Curve {
    std::vector<double> times, values;  ///< A value that is not a number breaks the line.
    ImU32 color = 0;
    float weight = 1.5F;  ///< In design units.
};

/// Turns values in the order of time into curves with at most two points to a pixel: the least value and the greatest.
class CurveBuilder {
public:
    CurveBuilder(const TimeSpan& span, float width, float weight);

    /// A change of colour begins another curve, which joins the last.
    void add(double time, Extremes values, ImU32 color);

    /// Adds what it has built to `curves`.
    void finish(std::vector<Curve>& curves);

private:
    struct Point {
        double time = 0, value = 0;
    };

    void closePixel();

    double grain_;  ///< A pixel, rounded so that a line does not flicker as it scrolls [s].
    float weight_;
    std::vector<Curve> curves_;
    std::optional<std::pair<Point, Point>> pixel_;  ///< The lowest and the highest in the one that is open.
};

/// How a plot's value axis is laid out.
struct Scale {
    std::string_view unit;
    bool logarithmic = false;
    double floor = 0;               ///< See Series.
    std::optional<double> reach{};  ///< A linear axis goes this far each way, whatever the values.
};

/// Whether the user has this plot on a logarithmic axis.
bool isLogarithmic(const UiState& ui, Plot plot);

/// Enough of a branch's samples to draw the shown span `width` long.
std::vector<const Sample*> shownSamples(const Frame& frame, std::size_t branch, float width);

/// What the figure over a plot stands for: the present frame while paused, and otherwise the last half second, so that
/// it can be read.
Sample presentSample(const Frame& frame, std::size_t branch);

/// Draws the curves with their axes, the present frame and the changes of setting, and takes the mouse. Under the
/// pointer it shows a tooltip, to which `rows` adds.
void drawTimePlot(const Frame& frame, const Rect& area, std::vector<Curve> curves, const Scale& scale,
                  const std::function<void(double time)>& rows);

/// One of that tooltip's rows.
void drawValueRow(std::string_view label, ImU32 color, const std::string& value);

/// Calls `draw` for each branch with its part of `area`, or only for the one in focus if there is no room for both.
void forEachBranchPlot(const Frame& frame, Rect area, const std::function<void(std::size_t branch, Rect part)>& draw);

/// One of seriesTable(), for each branch.
void drawCurves(const Frame& frame, Plot plot, const Rect& area);

// The pictures of their own kind.

/// The efforts of the robot in the Robot tab against their limits. The joints' colours are explained in `legend`.
void drawTorquePlots(const Frame& frame, Rect legend, Rect area);
void drawLedger(const Frame& frame, Rect area);
void drawSeparation(const Frame& frame, const Rect& area);

}  // namespace jostle::app
