// Trained models to and from the viewer.
#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

/// Writes the frame's trained model, with all that the run has learned since. Throws InputError.
void saveLearned(const FrameRecord& world, const std::string& path);

/// Gives the running world that file's model, or tells the user why not.
void loadLearned(const Frame& frame, const std::string& path);

}  // namespace jostle::app
