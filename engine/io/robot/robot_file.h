// URDF and MJCF files.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "engine/io/scene.h"

namespace jostle {

/// Returns a file's bytes by its path, or nothing if there is no such file.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

struct RobotOptions {
    std::string name;              ///< If given, the names of its bodies and joints begin with it and a slash.
    Pose pose;                     ///< Of the root link.
    std::optional<bool> floating;  ///< By default, as the file suggests.
    std::map<std::string, double> positions;  ///< Of joints at the start, by their names in the file.
    bool holdsPose = true;                    ///< Its joints get position motors within their effort limits.
    FileSource files;                         ///< By default the disk.
};

/// Adds a robot to the scene, and returns its place in Model::robots. Throws InputError.
int addRobotFile(Scene& scene, const std::string& path, const RobotOptions& options = {});

/// A robot file opened alone. Throws InputError.
Scene loadRobotScene(const std::string& path, std::optional<bool> floating = {});

}  // namespace jostle
