#pragma once

#include <string>
#include <vector>

#include "engine/diagnosis/frame_record.h"
#include "engine/io/scene.h"

namespace jostle {

/// Writes a JSON scene, atomically, and returns warnings about what it could not hold. Throws InputError.
/// It starts as `scene` does, without the bodies that were deleted or thrown. Of the scene's origin, all that has not
/// changed stays as it was written.
std::vector<std::string> writeScene(const std::string& path, const Scene& scene);

/// The same for a scene that starts as `frame` ends, with all its bodies and no expectations. `frame` is of a run of
/// `scene`.
std::vector<std::string> writeFrameAsScene(const std::string& path, const Scene& scene, const FrameRecord& frame);

}  // namespace jostle
