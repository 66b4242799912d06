#include "app/viewer/ui/event_marks.h"

#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/time_axis.h"

namespace jostle::app {
namespace {

constexpr std::size_t kMostInTooltip = 6;

/// Marks that would overlap.
using Group = std::span<const ListedEvent>;

void describeGroup(const Snapshot& snapshot, Group group) {
    if (!ImGui::IsItemHovered() || !ImGui::BeginTooltip()) return;
    for (const ListedEvent& listed : group.first(std::min(group.size(), kMostInTooltip))) {
        const std::string time = timeText(listed.event->time, snapshot);
        const float timeWidth = textWidth(time, kSmall) + px(10);
        const float width = std::min(textWidth(listed.event->summary, kBody), px(420));
        Rect row = reserve(px(20) + (listed.inFork ? px(22) : 0) + timeWidth + width, px(18));
        drawEventSign(listed.event->kind, row.cutLeft(px(20)).cutLeft(px(12)));
        if (listed.inFork) drawBranchBadge(snapshot, listed.choice.branch, row.cutLeft(px(22)).cutLeft(px(16)));
        drawText(row.cutLeft(timeWidth), time, kSmall, kDimText);
        drawText(row, listed.event->summary, kBody, kText);
    }
    const std::string rest =
        group.size() > kMostInTooltip ? fmt::format("and {} more. ", group.size() - kMostInTooltip) : "";
    paragraph(rest + (group.size() > 1 ? "Each click goes to the next" : "Click for the cause"), kSmall, kDimText);
    ImGui::EndTooltip();
}

void drawGroup(const Frame& frame, Group group, const Rect& box, const std::optional<ListedEvent>& chosen) {
    const auto open = chosen ? std::ranges::find(group, chosen->choice, &ListedEvent::choice) : group.end();
    const EventChoice& first = group.front().choice;
    const std::string id = fmt::format("event mark {}{}", branchLetter(first.branch), first.step);
    if (clickable(id, frame.anchor(id, box))) {
        goToEvent(frame, open == group.end() || std::next(open) == group.end() ? group.front() : *std::next(open));
    }
    const bool lit = open != group.end() || ImGui::IsItemHovered();
    drawBox(box, lit ? kChosen : withAlpha(kPanel, 200), px(3));
    const Event& shown = *(open == group.end() ? group.front() : *open).event;
    const float radius = box.height < px(10) ? 3.6F : 5;
    const auto differs = [&](const ListedEvent& listed) { return listed.event->kind != shown.kind; };
    if (group.size() > 1) {
        const auto other = std::ranges::find_if(group, differs);
        drawEventSign(other == group.end() ? shown.kind : other->event->kind,
                      {box.x + px(3), box.y, box.width, box.height}, radius, 130);
    }
    drawEventSign(shown.kind, box, radius);
    describeGroup(frame.snapshot, group);
}

}  // namespace

ImU32 colorOf(EventKind kind) {
    static constexpr std::array kColors{kWarning,           hexColor(0x6FD8D0), hexColor(0xFF9A62), hexColor(0xE99AD6),
                                        hexColor(0xB6A2FF), hexColor(0xA9DB72), hexColor(0x8FB8FF), kError};
    return kColors[static_cast<std::size_t>(kind)];
}

void drawEventSign(EventKind kind, const Rect& box, float radius, unsigned alpha) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImU32 color = withAlpha(colorOf(kind), alpha);
    const float size = px(10 * radius) / 10;
    const auto at = [&](float x, float y) {
        return ImVec2{box.x + box.width / 2 + x * size, box.y + box.height / 2 + y * size};
    };
    switch (kind) {
        case EventKind::EnergyGain: draw.AddTriangleFilled(at(0, -1), at(1, 0.85F), at(-1, 0.85F), color); break;
        case EventKind::SlipOnset:
            draw.AddQuadFilled(at(-0.3F, -0.75F), at(1.1F, -0.75F), at(0.3F, 0.75F), at(-1.1F, 0.75F), color);
            break;
        case EventKind::DeepPenetration: draw.AddTriangleFilled(at(-1, -0.85F), at(1, -0.85F), at(0, 1), color); break;
        case EventKind::Tunnelling: draw.AddCircle(at(0, 0), 0.85F * size, color, 0, 0.4F * size); break;
        case EventKind::FlippedNormal:
            for (const float y : {-0.95F, 0.95F}) draw.AddTriangleFilled(at(y, y), at(-y, y), at(0, -0.1F * y), color);
            break;
        case EventKind::SaturatedMotor: draw.AddRectFilled(at(-0.8F, -0.8F), at(0.8F, 0.8F), color, 1); break;
        case EventKind::IterationCap: draw.AddNgonFilled(at(0, 0), 1.1F * size, color, 4); break;
        case EventKind::NonFinite:
            for (const float y : {-0.8F, 0.8F}) draw.AddLine(at(-0.8F, y), at(0.8F, -y), color, 0.45F * size);
            break;
    }
}

void drawEventMarks(const Frame& frame, const Rect& lane, double from, double to) {
    const std::optional<ListedEvent> chosen = chosenEvent(frame);
    if (!chosen) frame.ui.event.reset();
    const TimeSpan span{from, to};
    std::vector<ListedEvent> shown = listEvents(frame.snapshot, frame.ui.hiddenEvents);
    std::erase_if(shown, [&](const ListedEvent& listed) { return !span.holds(listed.event->time); });

    // After a fork, A has the lane's upper half and B the lower.
    const auto rowOf = [](const ListedEvent& listed) { return listed.inFork ? 1 + listed.choice.branch : 0; };
    const auto xOf = [&](const ListedEvent& listed) { return std::round(span.xOf(listed.event->time, lane)); };
    std::ranges::stable_sort(shown, {}, rowOf);
    const float half = px(7);
    for (auto first = shown.begin(); first != shown.end();) {
        const auto last = std::find_if(first, shown.end(), [&](const ListedEvent& listed) {
            return rowOf(listed) != rowOf(*first) || xOf(listed) > xOf(*first) + 2 * half + px(1);
        });
        Rect box{xOf(*first) - half, lane.y, 2 * half, lane.height};
        if (first->inFork) box = rowOf(*first) == 1 ? box.cutTop(px(8)) : box.cutBottom(px(7));
        drawGroup(frame, {first, last}, box, chosen);
        first = last;
    }
}

}  // namespace jostle::app
