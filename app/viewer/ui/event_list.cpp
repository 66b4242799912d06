#include "app/viewer/ui/event_list.h"

namespace jostle::app {
namespace {

std::size_t firstAt(const SharedLog<Event>& log, std::int64_t step) {
    return log.countWhile([&](const Event& event) { return event.step < step; });
}

ListedEvent listedAt(const Snapshot& snapshot, int branch, std::size_t index) {
    const SharedLog<Event>& log = snapshot.worlds[branch].eventLog;
    const Event& event = log[index];
    int place = 0;
    for (; index > 0 && log[index - 1].step == event.step; --index) ++place;
    const bool inFork = snapshot.fork && event.step > snapshot.fork->step;
    return {&event, {inFork ? branch : 0, event.step, place}, inFork};
}

std::optional<ListedEvent> findEvent(const Snapshot& snapshot, const EventChoice& choice) {
    // A branch may have changed places since, by a fork or by being kept.
    for (const int branch : {choice.branch, 1 - choice.branch}) {
        if (branch >= std::ssize(snapshot.worlds)) continue;
        const SharedLog<Event>& log = snapshot.worlds[branch].eventLog;
        const std::size_t index = firstAt(log, choice.step) + choice.place;
        if (index < log.size() && log[index].step == choice.step) return listedAt(snapshot, branch, index);
    }
    return std::nullopt;
}

void openCard(const Frame& frame, const ListedEvent& listed) {
    frame.ui.event = listed.choice;
    frame.ui.selection = listed.event->body;
    frame.ui.tab = Tab::Events;
    frame.ui.panels = true;
}

}  // namespace

std::vector<ListedEvent> listEvents(const Snapshot& snapshot, std::bitset<kEventKeys.size()> hidden) {
    std::vector<ListedEvent> all;
    for (int branch = 0; branch < std::ssize(snapshot.worlds); ++branch) {
        const SharedLog<Event>& log = snapshot.worlds[branch].eventLog;
        const std::ptrdiff_t before = std::ssize(all);
        const std::size_t first = branch > 0 && snapshot.fork ? firstAt(log, snapshot.fork->step + 1) : 0;
        for (std::size_t i = first; i < log.size(); ++i) {
            if (!hidden[static_cast<std::size_t>(log[i].kind)]) all.push_back(listedAt(snapshot, branch, i));
        }
        std::ranges::inplace_merge(all, all.begin() + before, {}, [](const ListedEvent& it) { return it.choice.step; });
    }
    return all;
}

std::optional<ListedEvent> chosenEvent(const Frame& frame) {
    return frame.ui.event ? findEvent(frame.snapshot, *frame.ui.event) : std::nullopt;
}

void goToEvent(const Frame& frame, const ListedEvent& listed) {
    frame.send(Seek{listed.event->step});
    openCard(frame, listed);
}

void goToNextEvent(const Frame& frame, int direction) {
    std::vector<ListedEvent> all = listEvents(frame.snapshot, frame.ui.hiddenEvents);
    if (direction < 0) std::ranges::reverse(all);
    const std::int64_t now = frame.snapshot.timeline.seeking.value_or(frame.snapshot.steps);
    auto next =
        std::ranges::find_if(all, [&](const ListedEvent& it) { return direction * (it.choice.step - now) >= 0; });

    // Without a history no other frame can be shown, so the cards go on alone.
    const bool stuck = frame.snapshot.timeline.keeping == TimelineInfo::Keeping::Off;
    if (const auto chosen = chosenEvent(frame); chosen && (chosen->choice.step == now || stuck)) {
        const auto present = std::ranges::find(all, chosen->choice, &ListedEvent::choice);
        if (present != all.end()) next = std::next(present);
    }
    if (next != all.end()) goToEvent(frame, *next);
}

void showEventStop(const Frame& frame, const EventStop& stop) {
    for (int place = 0; const auto listed = findEvent(frame.snapshot, {stop.branch, stop.event.step, place}); ++place) {
        if (listed->event->kind != stop.event.kind) continue;
        openCard(frame, *listed);
        return;
    }
}

}  // namespace jostle::app
