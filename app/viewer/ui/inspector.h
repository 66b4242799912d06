// The parts of the Inspect tab. Each draws at the cursor of the present window.
#pragma once

#include "app/viewer/ui/table.h"
#include "engine/metrics/followed_figures.h"

namespace jostle::app {

void inspectRun(const Frame& frame);

/// The button that checks the frame against the exact solver, and what it finds.
void drawFrameCheck(const Frame& frame);

/// Every branch must have the bodies.
void inspectBody(const Frame& frame, BodyIndex index);
void inspectContact(const Frame& frame, const ContactKey& key);

/// With a button that ends the selection, if there is one.
void drawInspectorTitle(const Frame& frame, std::string_view title);

/// A label and three numbers, which are 0 where they are under `negligible`.
void drawTriple(std::string_view label, ImU32 color, const Vec3& values, double negligible);

/// Buttons from the left of `row` that select the two ends of a contact or joint. Its forces are those on `b`.
void drawBodyLinks(const Frame& frame, Rect row, BodyIndex a, BodyIndex b);

bool isAsleep(const FrameRecord& world, BodyIndex body);

/// Its place among the step's islands, or why it has none.
std::string islandText(const FrameRecord& world, BodyIndex a, BodyIndex b = kWorld);

/// In a fork, names the columns of the rows that follow.
void nameBranches(const Frame& frame);

ImU32 stateColor(ContactState state);

/// What the contact is doing in each branch and why, beside its friction disc.
void drawVerdicts(const Frame& frame, const ContactKey& key);

/// One of the plots that a history offers. The lines are places in FollowedSample::values.
struct HistoryChart {
    struct Line {
        std::size_t figure = 0;
        std::string_view label;

        template <class Figure>
        Line(Figure which, std::string_view text) : figure(static_cast<std::size_t>(which)), label(text) {}
    };

    std::string_view name, unit;
    double floor = 0;  ///< Less than this is not worth showing.
    Line line;
    std::optional<Line> faint{};  ///< What to compare it with.
    bool logarithmic = false;
};

/// Plots what is followed against time, with a choice of charts.
void drawHistory(const Frame& frame, const Followed& followed, std::span<const HistoryChart> charts);

/// Plots the residual against the iteration, for each branch's island at that place in SolveDetails::islands, or -1.
void drawConvergence(const Frame& frame, const std::function<int(WorldRef)>& islandIn);

}  // namespace jostle::app
