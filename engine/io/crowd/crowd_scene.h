#pragma once

#include <span>
#include <string_view>

#include "engine/crowd/crowd_settings.h"
#include "engine/io/scene.h"

namespace jostle {

class JsonField;
namespace reader {
class NameTable;
}

/// Gives the scene a crowd with its ground and walls, in place of the one that it has, and a camera to suit.
/// Throws std::invalid_argument, and changes nothing, if the settings make no sense.
void layOutCrowd(Scene& scene, const CrowdSettings& settings);

/// A scene file's "crowd". Call it last.
void readCrowd(const JsonField& field, const reader::NameTable& materials, Scene& scene);

/// The built-in scene.
Scene crowdScene();

}  // namespace jostle
