#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/model/model.h"

namespace jostle {

/// A scene's JSON, and what it was read as.
struct SceneOrigin {
    std::string text;
    std::filesystem::path folder;  ///< Absolute. The files that it names are relative to it.
    Model model;

    std::vector<std::string> groups;  ///< By their bits in a CollisionFilter.
    std::vector<int> joints;          ///< For each entry of "joints", its place in the model, or -1.
};

}  // namespace jostle
