#include "app/viewer/ui/event_card.h"

#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/event_marks.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/time_axis.h"

namespace jostle::app {
namespace {

constexpr Font kCell{14, false};

/// B must have run this far past the event before its absence says anything [s].
constexpr double kProof = 0.25;

void drawNavigation(const Frame& frame, const ListedEvent& listed) {
    Rect row = reserve(0, px(28));
    row.cutTop(px(4));
    if (button("All events", frame.anchor("all events", row.cutLeft(px(84))))) frame.ui.event.reset();
    const std::vector<ListedEvent> all = listEvents(frame.snapshot, frame.ui.hiddenEvents);
    const auto place = std::ranges::find(all, listed.choice, &ListedEvent::choice);
    if (place == all.end()) return;
    const auto arrow = [&](const char* id, Icon icon, bool exists, int places) {
        const Rect box = frame.anchor(id, row.cutRight(row.height));
        row.cutRight(px(4));
        if (!exists) return drawIcon(icon, box, kChosen);
        if (iconButton(id, box, icon)) goToEvent(frame, place[places]);
        tooltip(capitalized(id), places > 0 ? "N" : "Shift+N");
    };
    arrow("next event", Icon::Right, std::next(place) != all.end(), 1);
    arrow("previous event", Icon::Left, place != all.begin(), -1);
    row.cutRight(px(4));
    drawText(row, fmt::format("{} of {}", count(place - all.begin() + 1), count(all.size())), kSmall, kDimText, 1);
}

void drawStop(const Frame& frame, const Event& event) {
    const auto& stop = frame.snapshot.stop;
    const bool here = stop && stop->event.step == event.step && stop->event.kind == event.kind;
    if (!here || !frame.settings.paused || frame.snapshot.steps != event.step) return;
    Rect row = reserve(0, px(28));
    drawBox(row, withAlpha(colorOf(event.kind), 40), px(6));
    row = {row.x + px(9), row.y + px(3), row.width - px(12), row.height - 2 * px(3)};
    const bool canGoOn = event.kind != EventKind::NonFinite;
    if (canGoOn && button("Run on", frame.anchor("run on", row.cutRight(px(68))))) frame.send(SetPaused{false});
    drawText(row, canGoOn ? "This paused the run" : "The run cannot go on from here", kCell, kText);
}

void drawTitle(const Frame& frame, const ListedEvent& listed) {
    const Event& event = *listed.event;
    Rect row = reserve(0, px(18));
    drawEventSign(event.kind, row.cutLeft(px(19)).cutLeft(px(12)));
    const std::string time = timeText(event.time, frame.snapshot);
    const Rect when = frame.anchor("event time", row.cutRight(textWidth(time, kSmall) + px(6)));
    if (clickable("time", when)) goToEvent(frame, listed);
    tooltip("Frame " + count(event.step), "Click to go there");
    drawText(when, time, kSmall, ImGui::IsItemHovered() ? kText : kDimText, 1);
    if (listed.inFork) drawBranchBadge(frame.snapshot, listed.choice.branch, row.cutRight(px(18)));
    drawText(row, inCapitals(nameOf(event.kind)), kHeading, colorOf(event.kind));
    drawMessage(event.summary, kStrong, kText);
    drawMessage(event.explanation, kCell, kDimText);
}

void tryRemedy(const Frame& frame, const ListedEvent& listed, const Remedy& remedy) {
    frame.send(Fork{listed.event->forkStep, remedy.inputs, listed.choice.branch});
    frame.send(SetPaused{false});
    frame.ui.event = {0, listed.choice.step, listed.choice.place};
}

/// Whether the other branch has the same kind of event, on one of the same bodies.
void drawOutcome(const Frame& frame, const ListedEvent& listed) {
    const Snapshot& snapshot = frame.snapshot;
    const Event& event = *listed.event;
    if (!listed.inFork || snapshot.worlds.size() < 2) return;
    const std::size_t branch = 1 - listed.choice.branch;
    const WorldSnapshot& world = snapshot.worlds[branch];
    const auto events = world.eventLog.items();
    const auto twin = std::ranges::find_if(events, [&](const Event& it) {
        return it.step > snapshot.fork->step && it.kind == event.kind &&
               (it.body == event.body || it.other == event.body);
    });
    const auto& samples = world.history.samples();
    const double reached = std::max(world.time, samples.empty() ? 0 : samples.back().time);
    const bool spared = reached >= event.time + (event.kind == EventKind::NonFinite ? 0 : kProof);
    Rect row = reserve(0, px(20));
    drawBranchBadge(snapshot, branch, row.cutLeft(px(24)).cutLeft(px(18)));
    if (twin != events.end()) {
        drawText(frame.anchor("event recurs", row), "has it too, at " + timeText((*twin).time, snapshot), kCell,
                 kWarning);
    } else if (spared) {
        drawText(frame.anchor("event averted", row), "is free of it, up to " + timeText(reached, snapshot), kCell,
                 kGood);
    } else {
        drawText(row, "has yet to run past it", kCell, kDimText);
    }
}

void drawRemedies(const Frame& frame, const ListedEvent& listed) {
    const Event& event = *listed.event;
    if (!event.remedies.empty()) heading("Try in a fork");
    const bool possible = frame.snapshot.timeline.keeping != TimelineInfo::Keeping::Off;
    for (std::size_t i = 0; i < event.remedies.size(); ++i) {
        const Remedy& remedy = event.remedies[i];
        const Rect box = frame.anchor(fmt::format("remedy {}", i), reserve(0, px(24)));
        if (button(remedy.text, box, possible)) tryRemedy(frame, listed, remedy);
        if (!ImGui::IsItemHovered()) continue;
        std::string detail =
            fmt::format("Goes back to frame {}. A runs as it did, and B takes the change.", count(event.forkStep));
        // In an earlier frame the model may lack the bodies that the inputs name.
        if (remedy.inputs.size() > 1 && frame.snapshot.steps >= event.step) {
            const Model& model = *frame.snapshot.worlds[listed.choice.branch].model;
            for (const Input& input : remedy.inputs) detail += "\n" + describe(input, model);
        }
        tooltip(remedy.text, possible ? detail : "The history is off, so there is no going back.");
    }
    drawOutcome(frame, listed);
}

void drawEvidence(const Event& event) {
    heading("Evidence");
    for (const std::string& line : event.evidence) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + px(3), corner.y + px(8)}, px(2), kFaintText);
        ImGui::Indent(px(12));
        drawMessage(line, kSmall, kText);
        ImGui::Unindent(px(12));
    }
}

void drawLinks(const Frame& frame, const ListedEvent& listed) {
    const Event& event = *listed.event;
    Rect row = reserve(0, px(28));
    row.cutTop(px(4));
    drawText(row.cutLeft(px(58)), "Inspect", kCell, kDimText);
    const float width = std::floor(row.width / 3);
    const auto link = [&](const char* label) {
        const Rect box = frame.anchor(fmt::format("event {}", label), row.cutLeft(width).cutRight(width - px(4)));
        const bool clicked = button(label, box);
        if (clicked) frame.send(Seek{event.step});
        return clicked;
    };
    if (link("Body")) frame.ui.select(event.body);
    if (event.contact && link("Contact")) frame.ui.select(*event.contact);
    if (event.joint >= 0 && link("Joint")) frame.ui.showJoint(event.joint);
}

}  // namespace

void drawEventCard(const Frame& frame, const ListedEvent& listed) {
    drawNavigation(frame, listed);
    drawStop(frame, *listed.event);
    drawTitle(frame, listed);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    drawEvidence(*listed.event);
    drawRemedies(frame, listed);
    drawLinks(frame, listed);
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
