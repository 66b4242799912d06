#include "app/viewer/ui/timeline.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/time_axis.h"

namespace jostle::app {
namespace {

using Keeping = TimelineInfo::Keeping;

constexpr float kButtonHeight = 28;
constexpr double kMostBudget = 16'000;  ///< At the slider's end [MB].

void drawTransport(const Frame& frame, Rect area) {
    const Snapshot& snapshot = frame.snapshot;
    Rect row = area.cutTop(px(kButtonHeight));
    const auto control = [&](const char* id, float width, Icon icon, const char* help, const char* key) {
        const bool clicked = iconButton(id, frame.anchor(id, row.cutLeft(px(width))), icon);
        tooltip(help, key);
        row.cutLeft(px(3));
        return clicked;
    };
    const bool paused = frame.settings.paused;
    if (control("to start", 30, Icon::ToStart, "Go to the start", "Home")) frame.send(Seek{0});
    if (control("step back", 30, Icon::StepBack, "One frame back", "Comma")) frame.send(SeekBy{-1});
    if (control("pause", 44, paused ? Icon::Play : Icon::Pause, paused ? "Run from this frame" : "Pause", "Space")) {
        frame.send(SetPaused{!paused});
    }
    if (control("step", 30, Icon::Step, "One frame on", "Full stop")) frame.send(StepOnce{});
    if (control("to end", 30, Icon::ToEnd, "Go to the latest frame", "End")) frame.send(kToLatestFrame);

    area.cutTop(px(4));
    if (clickable("clock", frame.anchor("clock", area))) ImGui::OpenPopup("go to frame");
    tooltip(fmt::format("Frame {} of {}", count(snapshot.steps),
                        count(std::max(snapshot.timeline.lastStep, snapshot.steps))),
            "Click to type a frame's number");
    ImGui::SetNextWindowPos({area.x, row.y - px(4)}, ImGuiCond_Always, {0, 1});
    if (ImGui::BeginPopup("go to frame")) {
        const Range frames{.min = 0, .max = static_cast<double>(snapshot.timeline.lastStep), .whole = true};
        if (const auto step = askForNumber(static_cast<double>(snapshot.steps), frames, ""))
            frame.send(Seek{std::llround(*step)});
        ImGui::EndPopup();
    }
    const std::string time = timeText(snapshot.time, snapshot);
    drawText(area.cutLeft(textWidth(time, kTitle) + px(4)), time, kTitle, kText);
    area.cutTop(px(2));
    drawText(area, "frame " + count(snapshot.steps), kSmall, kDimText, 1);
}

void drawZoom(const Frame& frame, Rect row) {
    const auto control = [&](const char* id, Icon icon, const char* help, const char* key, double factor) {
        if (iconButton(id, frame.anchor(id, row.cutLeft(px(30))), icon)) zoomTime(frame, factor);
        tooltip(help, key);
        row.cutLeft(px(3));
    };
    control("zoom out", Icon::Minus, "Show more time", "Minus, or the wheel", 2);
    control("zoom in", Icon::Plus, "Show less time, here and in the plots", "Plus, or the wheel. Right-drag pans.",
            0.5);
    if (button("Show all", frame.anchor("zoom all", row), frame.ui.zoom.length > 0)) frame.ui.zoom = {};
    tooltip("Show the whole history.");
}

std::string megabytes(std::size_t bytes) {
    const double size = static_cast<double>(bytes) / kMegabyte;
    return size < 9.95 && bytes % kMegabyte != 0 ? fmt::format("{:.1f}", std::max(size, 0.1))
                                                 : count(std::llround(size));
}

std::string_view aboutKeeping(Keeping keeping) {
    switch (keeping) {
        case Keeping::Whole: break;
        case Keeping::Thinned:
            return "The budget is spent, so the history is thinned. Every frame can still be reached, but seeks take "
                   "longer, and the plots' older steps are merged.";
        case Keeping::Off:
            return "The history is off, as the budget cannot hold it. Raise the budget to record from here on.";
    }
    return "The whole history is kept. Past the budget it is thinned.";
}

void drawBudget(const Frame& frame) {
    const TimelineInfo& timeline = frame.snapshot.timeline;
    drawText(reserve(0, px(20)), "History", kStrong, kText);
    paragraph(aboutKeeping(timeline.keeping), kSmall, timeline.keeping == Keeping::Whole ? kDimText : kWarning);
    const Setting budget{"history budget",
                         "Memory budget",
                         "MB",
                         "For all branches, with their plots. At 0 the history is off.",
                         Range{.max = kMostBudget, .logarithmic = true, .whole = true, .onRelease = true},
                         "Right-click to type a value"};
    const auto inMegabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / kMegabyte; };
    if (const auto size =
            drawSetting(frame, budget, inMegabytes(frame.settings.historyBudget), inMegabytes(kDefaultHistoryBudget))) {
        frame.send(SetHistoryBudget{static_cast<std::size_t>(*size * kMegabyte)});
    }
    const auto figure = [](std::string_view label, const std::string& value) {
        Rect row = reserve(0, px(18));
        drawText(row.cutLeft(px(142)), label, kBody, kDimText);
        drawText(row, value, kBody, kText);
    };
    figure("In use", megabytes(timeline.bytes) + " MB");
    figure("Checkpoints", count(timeline.checkpoints));
    if (timeline.keeping != Keeping::Off)
        figure("Longest seek", "about " + quantity(timeline.longestSeek, "s", true, 2));
}

void drawMemory(const Frame& frame, const Rect& box, float top) {
    const TimelineInfo& timeline = frame.snapshot.timeline;
    const std::size_t budget = frame.settings.historyBudget;
    if (clickable("memory", frame.anchor("memory", box))) ImGui::OpenPopup("budget");
    tooltip(aboutKeeping(timeline.keeping), "Click to set the budget");

    const bool whole = timeline.keeping == Keeping::Whole, off = timeline.keeping == Keeping::Off;
    const ImU32 alarm = off ? kError : kWarning;
    drawBar(box, off ? 1 : static_cast<double>(timeline.bytes) / static_cast<double>(std::max<std::size_t>(budget, 1)),
            whole ? kFaintText : alarm);
    std::string text = fmt::format("{} of {} MB", megabytes(timeline.bytes), megabytes(budget));
    if (!whole) text = off ? "History off" : fmt::format("Thinned · {} MB", megabytes(timeline.bytes));
    drawText(box, text, {13, !whole}, whole && !ImGui::IsItemHovered() ? kDimText : kText, 0.5F);

    ImGui::SetNextWindowPos({box.right(), top}, ImGuiCond_Always, {1, 1});
    ImGui::SetNextWindowSize({px(316), 0});
    if (!ImGui::BeginPopup("budget")) return;
    drawBudget(frame);
    ImGui::EndPopup();
}

void drawPlayback(const Frame& frame, Rect area) {
    if (button("Take over", frame.anchor("take over", area.cutTop(px(kButtonHeight))))) frame.send(TakeOver{});
    tooltip("Leave the recording, and simulate on from this frame.", "A fork or a change does so too.");
    area.cutTop(px(4));
    drawIcon(Icon::Dot, area.cutLeft(px(18)), kError);
    drawText(area, "Recording", {13, true}, kText);
}

}  // namespace

void drawTimeline(const Frame& frame, const Rect& area) {
    beginPanel("timeline", area, {0, 0});
    Rect rest{area.x + px(14), area.y, area.width - 2 * px(14), area.height};
    const auto inset = [](const Rect& box) {
        return Rect{box.x, box.y + px(9), box.width, box.height - px(9) - px(7)};
    };
    drawTransport(frame, inset(rest.cutLeft(px(176))));
    rest.cutLeft(px(14));

    Rect side = inset(rest.cutRight(px(136)));
    drawZoom(frame, side.cutTop(px(kButtonHeight)));
    drawMemory(frame, side.cutBottom(px(20)), area.y - px(4));
    if (frame.snapshot.timeline.playback) {
        rest.cutRight(px(8));
        drawPlayback(frame, inset(rest.cutRight(px(84))));
    }
    rest.cutRight(px(18));
    drawTrack(frame, rest);
    ImGui::End();
}

}  // namespace jostle::app
