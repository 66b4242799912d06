// The events of all branches as one list, which the timeline, the Events tab and the keys share.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

struct ListedEvent {
    const Event* event = nullptr;
    EventChoice choice;
    bool inFork = false;  ///< It came after the fork, and so is one branch's alone.
};

/// By time, without the hidden kinds. What came before a fork is listed once.
std::vector<ListedEvent> listEvents(const Snapshot& snapshot, std::bitset<kEventKeys.size()> hidden = {});

/// Nothing if none is chosen, or if the history no longer holds it.
std::optional<ListedEvent> chosenEvent(const Frame& frame);

/// Goes to its frame, selects its culprit and opens its card.
void goToEvent(const Frame& frame, const ListedEvent& listed);

/// Goes to the next event that is not hidden, or with -1 to the one before.
void goToNextEvent(const Frame& frame, int direction);

/// Opens the card of an event that has paused the run.
void showEventStop(const Frame& frame, const EventStop& stop);

inline std::string_view nameOf(EventKind kind) { return kEventNames[static_cast<std::size_t>(kind)]; }

}  // namespace jostle::app
