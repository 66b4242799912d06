#include "app/viewer/ui/time_axis.h"

#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/keys.h"

namespace jostle::app {
namespace {

constexpr double kShortestWhole = 2;  ///< [s]
constexpr double kFewestFrames = 8;   ///< In view, however far it is zoomed.
constexpr double kWheelZoom = 0.75, kWheelPan = 0.1;
constexpr std::size_t kMostChangesListed = 6;

void pan(const Frame& frame, double seconds) { frame.ui.zoom.start = shownSpan(frame).from + seconds; }

void scrub(const Frame& frame, const TimeSpan& span, double time) {
    time = std::clamp(time, span.from, span.to);
    if (std::exchange(frame.ui.scrubbing, time) != time) frame.send(SeekTime{time});
}

}  // namespace

TimeSpan wholeSpan(const Snapshot& snapshot) {
    const TimelineInfo& timeline = snapshot.timeline;
    return {0, std::max({timeline.lastTime, snapshot.time, timeline.playback ? 1e-3 : kShortestWhole})};
}

TimeSpan zoomed(const TimeSpan& whole, const TimeZoom& zoom) {
    if (zoom.length <= 0 || zoom.length >= whole.length()) return whole;
    const double from = std::max(whole.from, std::min(zoom.start, whole.to - zoom.length));
    return {from, from + zoom.length};
}

void zoomTime(const Frame& frame, double factor, std::optional<double> pivot) {
    const TimeSpan span = shownSpan(frame);
    const double now = frame.snapshot.time, about = pivot.value_or(span.holds(now) ? now : (span.from + span.to) / 2);
    const double length = std::max(factor * span.length(), kFewestFrames * frame.settings.dt);
    frame.ui.zoom = length < wholeSpan(frame.snapshot).length()
                        ? TimeZoom{about - (about - span.from) * length / span.length(), length}
                        : TimeZoom{};
}

void showPresent(const Frame& frame) {
    const TimeSpan span = shownSpan(frame);
    const double now = frame.snapshot.time, margin = 0.1 * span.length();
    if (now < span.from) pan(frame, now - span.from - margin);
    if (now > span.to - (frame.settings.paused ? 0 : margin)) pan(frame, now - span.to + margin);
}

std::optional<double> takeTimeMouse(const Frame& frame, const Rect& box) {
    const ImGuiIO& io = ImGui::GetIO();
    const TimeSpan span = shownSpan(frame);
    if (box.empty()) return {};
    ImGui::SetCursorScreenPos({box.x, box.y});
    ImGui::InvisibleButton("time", {box.width, box.height}, ImGuiButtonFlags_MouseButtonMask_);
    if (!ImGui::IsMousePosValid()) return {};
    const double time = span.timeAt(io.MousePos.x, box);
    if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
            scrub(frame, span, time);
        } else if (!ImGui::IsItemActivated()) {
            pan(frame, -span.length() * io.MouseDelta.x / box.width);
        }
        if (ImGui::IsItemDeactivated()) frame.ui.scrubbing.reset();
        return {};
    }
    // The wheel also works over the marks, which are items of their own.
    if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect({box.x, box.y}, {box.right(), box.bottom()})) {
        const bool shifted = wheelTurnedWith(ImGuiMod_Shift);
        const float sideways = io.MouseWheelH + (shifted ? io.MouseWheel : 0);
        if (sideways != 0) pan(frame, -kWheelPan * sideways * span.length());
        if (io.MouseWheel != 0 && !shifted) zoomTime(frame, std::pow(kWheelZoom, io.MouseWheel), time);
    }
    return ImGui::IsItemHovered() ? std::optional(time) : std::nullopt;
}

std::string timeText(double time, const Snapshot& snapshot) {
    const int decimals = static_cast<int>(std::ceil(-std::log10(snapshot.settings.dt) - 1e-9));
    return fmt::format("{:.{}f} s", time, std::clamp(decimals, 2, 6));
}

double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
}

std::vector<double> multiples(double step, double low, double high) {
    std::vector<double> ticks;
    for (auto i = static_cast<std::int64_t>(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
        ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
}

std::string tickLabel(double time) { return fmt::format("{:.10g} s", time); }

std::vector<double> timeTicks(const TimeSpan& span, float width, Font font) {
    const double perPixel = span.length() / std::max(width, 1.0F);
    for (double step = roundStep(px(40) * perPixel);; step = roundStep(1.5 * step)) {
        // An odd multiple has all the digits that any has.
        const double longest = step * (2 * std::floor(span.to / step / 2) + 1);
        if (step >= (textWidth(tickLabel(longest), font) + px(16)) * perPixel)
            return multiples(step, span.from, span.to);
    }
}

std::vector<ChangeMark> changesIn(const Snapshot& snapshot, const TimeSpan& span) {
    std::vector<ChangeMark> marks;
    for (std::size_t branch = 0; branch < snapshot.worlds.size(); ++branch) {
        const Reach alone = branch == 0 ? Reach::A : Reach::B;
        const SharedLog<Change>& log = snapshot.worlds[branch].changes;
        const auto inA = static_cast<std::ptrdiff_t>(marks.size());
        for (std::size_t i = log.countWhile([&](const Change& change) { return change.time < span.from; });
             i < log.size() && log[i].time <= span.to; ++i) {
            const auto sameStep = std::ranges::equal_range(marks.begin(), marks.begin() + inA, log[i].step, {},
                                                           [](const ChangeMark& mark) { return mark.change->step; });
            const auto twin =
                std::ranges::find(sameStep, log[i].text, [](const ChangeMark& mark) { return mark.change->text; });
            if (twin != sameStep.end()) {
                twin->reach = Reach::Both;
            } else {
                marks.push_back({&log[i], snapshot.worlds.size() > 1 ? alone : Reach::Both});
            }
        }
    }
    std::ranges::stable_sort(marks, {}, [](const ChangeMark& mark) { return mark.change->step; });
    return marks;
}

void listChanges(const Snapshot& snapshot, std::span<const ChangeMark> marks) {
    for (const auto& [change, reach] : marks.first(std::min(marks.size(), kMostChangesListed))) {
        const std::string when = timeText(change->time, snapshot), what = capitalized(change->text);
        const float timeWidth = textWidth(when, kSmall) + px(8), badgeWidth = reach == Reach::Both ? 0 : px(21);
        Rect row = reserve(std::min(timeWidth + badgeWidth + textWidth(what, kSmall) + 1, px(380)), px(16));
        drawText(row.cutLeft(timeWidth), when, kSmall, kDimText);
        if (reach != Reach::Both) drawBranchBadge(snapshot, reach == Reach::B ? 1 : 0, row.cutLeft(badgeWidth));
        drawText(row, what, kSmall, kText);
    }
    if (marks.size() > kMostChangesListed) {
        drawText(reserve(px(160), px(16)), fmt::format("and {} more", marks.size() - kMostChangesListed), kSmall,
                 kDimText);
    }
}

}  // namespace jostle::app
