#pragma once

#include "engine/io/reader/values.h"
#include "engine/io/scene.h"

namespace jostle {

/// A scene file's "arms". Call it once the robots and the bodies are in the model.
void readArms(const JsonField& root, const reader::NameTable& bodies, Scene& scene);

/// The built-in scene.
Scene armScene();

}  // namespace jostle
