#pragma once

#include <string>

#include "engine/io/scene.h"
#include "engine/io/text_file.h"

namespace jostle {

/// The newest version of the scene format that this build reads.
inline constexpr int kSceneVersion = 1;

/// Reads a scene from JSON in UTF-8, as docs/scenes.md describes it. Messages name `fileName`, and other
/// files are relative to it. Robots' files come from `files`. Throws InputError.
Scene readSceneJson(const std::string& fileName, std::string text, const FileSource& files = {});

}  // namespace jostle
