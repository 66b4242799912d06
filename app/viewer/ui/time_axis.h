// The axis of simulated time, which the timeline and the plots share.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// However far physics has got by the time that it sees the command.
inline constexpr Seek kToLatestFrame{std::numeric_limits<std::int64_t>::max()};

/// [s]
struct TimeSpan {
    double from = 0, to = 1;

    [[nodiscard]] double length() const { return to - from; }
    [[nodiscard]] bool holds(double time) const { return time >= from && time <= to; }

    /// Where a time lies along `box`, and the reverse.
    [[nodiscard]] float xOf(double time, const Rect& box) const {
        return box.x + box.width * static_cast<float>(std::clamp((time - from) / length(), -1.0, 2.0));
    }
    [[nodiscard]] double timeAt(float x, const Rect& box) const { return from + length() * (x - box.x) / box.width; }
};

/// All that can be gone to, and at least the first two seconds.
TimeSpan wholeSpan(const Snapshot& snapshot);

/// The part of `whole` that the zoom asks for, moved inside it.
TimeSpan zoomed(const TimeSpan& whole, const TimeZoom& zoom);

inline TimeSpan shownSpan(const Frame& frame) { return zoomed(wholeSpan(frame.snapshot), frame.ui.zoom); }

/// Makes the span `factor` times as long. `pivot` keeps its place; by default that is the present frame.
void zoomTime(const Frame& frame, double factor, std::optional<double> pivot = {});

/// Pans as little as brings the present frame into view.
void showPresent(const Frame& frame);

/// Makes `box` an item in which the left button scrubs, the others pan and the wheel zooms. Returns the time under the
/// pointer, while that only hovers.
std::optional<double> takeTimeMouse(const Frame& frame, const Rect& box);

/// With the decimals that tell one frame from the next.
std::string timeText(double time, const Snapshot& snapshot);

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least);

std::vector<double> multiples(double step, double low, double high);

std::string tickLabel(double time);

/// Round times whose labels do not touch on an axis that is `width` long.
std::vector<double> timeTicks(const TimeSpan& span, float width, Font font);

/// A change, and which branches took it.
struct ChangeMark {
    const Change* change = nullptr;
    Reach reach = Reach::Both;
};

/// Those of all branches in the span, by time.
std::vector<ChangeMark> changesIn(const Snapshot& snapshot, const TimeSpan& span);

/// Lists the first few of them, at the cursor of the present window.
void listChanges(const Snapshot& snapshot, std::span<const ChangeMark> marks);

}  // namespace jostle::app
