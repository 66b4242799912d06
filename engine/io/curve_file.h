#pragma once

#include <string>
#include <vector>

#include "engine/io/text_file.h"
#include "engine/math/vector.h"

namespace jostle {

/// The points of a table with the columns x, y and z, or of lines of three numbers [m]. Throws InputError.
std::vector<Vec3> readCurveFile(const std::string& path, const FileSource& files = {});

}  // namespace jostle
