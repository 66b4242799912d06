#pragma once

#include "app/viewer/ui/event_list.h"

namespace jostle::app {

/// What happened, the likely cause, the remedies and the evidence, at the cursor of the present window.
void drawEventCard(const Frame& frame, const ListedEvent& listed);

}  // namespace jostle::app
