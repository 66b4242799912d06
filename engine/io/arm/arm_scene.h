#pragma once

#include "engine/io/reader/values.h"
#include "engine/io/scene.h"
#include "engine/io/text_file.h"

namespace jostle {

/// A scene file's "arms". Call it once the robots and the bodies are in the model.
void readArms(const JsonField& root, const reader::NameTable& bodies, Scene& scene);

/// The built-in arm's files, and its scenes, by their paths under assets/.
FileSource embeddedArmFiles();
inline constexpr std::string_view kEmbeddedArm = "robots/arm/arm.urdf";

/// The built-in scene.
Scene armScene();
Scene cableScene();

}  // namespace jostle
