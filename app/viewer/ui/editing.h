#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Undo, redo, duplicate, delete and the gizmo's modes.
void handleEditKeys(const Frame& frame);

/// Asks for a reload when one of the scene's files has changed on disk.
class FileWatch {
public:
    /// Call it in every frame, and a few times a second while there are none. Returns whether to send Reload.
    bool poll(const SceneInfo& scene);
};

}  // namespace jostle::app
