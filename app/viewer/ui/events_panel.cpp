#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/event_card.h"
#include "app/viewer/ui/event_marks.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/time_axis.h"

namespace jostle::app {
namespace {

constexpr Font kCell{14, false};
constexpr float kSwitchWidth = 46;

/// By EventKind.
constexpr std::array<std::string_view, kEventKeys.size()> kMeanings{
    "The world has gained energy that no motor and no grab put in.",
    "A contact that held under load has begun to slide.",
    "Two bodies overlap by much, for their size.",
    "A body has gone through another within one step.",
    "Two bodies overlap so far that their contact now pushes the other way.",
    "A motor needs more effort than its limit allows.",
    "The solver has run out of iterations, with an error large enough to see.",
    "A position or a velocity is no longer a number, or is out of range. This always pauses the run."};

void drawKind(const Frame& frame, std::size_t index, std::size_t events) {
    const auto kind = static_cast<EventKind>(index);
    auto& hidden = frame.ui.hiddenEvents;
    ImGui::PushID(static_cast<int>(index));
    Rect row = reserve(0, px(19));
    const auto cutSwitch = [&](std::string_view what) {
        return frame.anchor(fmt::format("{} {}", what, kEventKeys[index]),
                            row.cutRight(px(kSwitchWidth)).cutRight(px(30)));
    };
    const Rect pause = cutSwitch("pause on"), show = cutSwitch("show");
    if (kind == EventKind::NonFinite) {
        drawText({pause.x - px(14), pause.y, pause.width + px(14), pause.height}, "always", kSmall, kFaintText, 1);
    } else {
        const bool pauses = frame.settings.pauseOn[index];
        if (toggle("pause", pause, pauses, colorOf(kind))) frame.send(SetPauseOn{kind, !pauses});
        tooltip("Pauses the run at such an event.");
    }
    if (toggle("show", show, !hidden[index], kDimText)) hidden.flip(index);
    tooltip("Lists these, and marks them on the timeline.");

    if (clickable("only", frame.anchor(fmt::format("only {}", kEventKeys[index]), row))) {
        const auto others = ~std::bitset<kEventKeys.size()>().set(index);
        hidden = hidden == others ? 0 : others;
    }
    tooltip(kMeanings[index], "Click to show only these, and again to show all");
    const ImU32 color = ImGui::IsItemHovered() || (events > 0 && !hidden[index]) ? kText : kFaintText;
    drawEventSign(kind, row.cutLeft(px(20)).cutLeft(px(12)), 5, hidden[index] ? 90 : 255);
    if (events > 0) drawText(row.cutRight(px(40)), count(events), kSmall, color, 1);
    drawText(row, nameOf(kind), kCell, color);
    ImGui::PopID();
}

void drawKinds(const Frame& frame, std::span<const ListedEvent> all) {
    Rect columns = heading("Kinds", kDimText, 2 * px(kSwitchWidth));
    drawText(columns.cutRight(px(kSwitchWidth)), "Pause", kSmall, kDimText, 1);
    drawText(columns, "Show", kSmall, kDimText, 1);
    std::array<std::size_t, kEventKeys.size()> counts{};
    for (const ListedEvent& listed : all) ++counts[static_cast<std::size_t>(listed.event->kind)];
    for (std::size_t kind = 0; kind < counts.size(); ++kind) drawKind(frame, kind, counts[kind]);
}

void drawRow(const Frame& frame, const ListedEvent& listed, int place) {
    const Event& event = *listed.event;
    const std::string id = fmt::format("event {}", place), time = timeText(event.time, frame.snapshot);
    Rect row = frame.anchor(id, reserve(0, px(22)));
    if (clickable(id, row)) goToEvent(frame, listed);
    if (ImGui::IsItemHovered()) drawBox({row.x - px(6), row.y, row.width + 2 * px(6), row.height}, kControl, px(5));
    tooltip(event.summary, event.explanation);
    const bool past = event.step <= frame.snapshot.steps;
    drawEventSign(event.kind, row.cutLeft(px(20)).cutLeft(px(12)), 5, past ? 255 : 140);
    drawText(row.cutRight(textWidth(time, kSmall) + px(6)), time, kSmall, kFaintText, 1);
    if (listed.inFork) drawBranchBadge(frame.snapshot, listed.choice.branch, row.cutRight(px(20)));
    drawText(row, event.summary, kCell, past ? kText : kDimText);
}

void drawList(const Frame& frame, std::size_t total) {
    const std::vector<ListedEvent> shown = listEvents(frame.snapshot, frame.ui.hiddenEvents);
    const std::string events = counted(total, "event", "events");
    heading(total == 0 ? "No events" : shown.size() == total ? events : count(shown.size()) + " of " + events);
    if (total == 0) {
        drawMessage("Every step is watched for these. Each is listed here, with its likely cause and a remedy to try.",
                    kSmall, kFaintText);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(shown.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) drawRow(frame, shown[i], i);
    }
}

}  // namespace

void drawEventsPanel(const Frame& frame) {
    const std::optional<ListedEvent> chosen = chosenEvent(frame);
    // A card opens at its top, however far the list was scrolled.
    bool& wasOpen = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("card"));
    if (std::exchange(wasOpen, chosen.has_value()) != chosen.has_value()) ImGui::SetScrollY(0);
    if (chosen) {
        drawEventCard(frame, *chosen);
        return;
    }
    const std::vector<ListedEvent> all = listEvents(frame.snapshot);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    drawKinds(frame, all);
    drawList(frame, all.size());
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
