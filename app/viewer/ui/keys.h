#pragma once

#include "app/viewer/ui/frame.h"
#include "app/viewer/ui/viewport.h"

namespace jostle::app {

/// Whether the key went down since the last frame, with just these modifiers.
bool pressed(ImGuiKey key, ImGuiKeyChord modifiers = 0);

/// Whether the modifier was held when the wheel last turned in this frame.
bool wheelTurnedWith(ImGuiKeyChord modifier);

/// Acts on the keys pressed since the last frame, unless a field is being typed in.
void handleKeys(const Frame& frame, Viewport& viewport);

/// The list of keys and mouse actions, while it is asked for.
void drawHelp(const Frame& frame);

}  // namespace jostle::app
