// What the Edit tab, the gizmo and the keys do to the scene.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// The selected body, if the branch in focus has it.
std::optional<BodyIndex> bodyToEdit(const Frame& frame);

/// Why it cannot be copied. Null if it can.
const char* objectionToCopying(const Model& model, BodyIndex body);

/// One as EditState describes it, on what lies beneath the middle of the view. It is then selected.
void addBody(const Frame& frame);

/// The copy has no joints, and stands on top.
void duplicateBody(const Frame& frame, BodyIndex body);

/// `pose` is the body frame's. The body goes on from there as from the scene's start.
void moveBody(const Frame& frame, BodyIndex body, const Pose& pose, EditRole role);

/// `wanted`, or else that with the lowest number at its end for which `taken` does not hold.
std::string freeName(std::string wanted, const std::function<bool(const std::string&)>& taken);

/// Selects a body that was added once it is there, and lets go of one that was deleted.
void followEdits(const Frame& frame);

/// Undo, redo, duplicate, delete, and the key that opens the tab.
void handleEditKeys(const Frame& frame);

}  // namespace jostle::app
