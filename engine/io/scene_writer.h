#pragma once

#include <string>
#include <vector>

#include "engine/diagnosis/frame_record.h"
#include "engine/io/scene.h"

namespace jostle {

/// Writes a JSON scene, atomically, and returns warnings about what it could not hold. Throws InputError.
/// It starts as `scene` does, without the bodies that were deleted or thrown.
std::vector<std::string> writeScene(const std::string& path, const Scene& scene);

/// The same for a scene that starts as `frame` ends, with all its bodies. `scene` gives only its description, camera
/// and duration.
std::vector<std::string> writeFrameAsScene(const std::string& path, const Scene& scene, const FrameRecord& frame);

}  // namespace jostle
