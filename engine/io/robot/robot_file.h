// URDF and MJCF files, as docs/robots.md describes them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/io/scene.h"
#include "engine/io/text_file.h"

namespace jostle {

struct RobotOptions {
    std::string name;              ///< If given, the names of its bodies and joints begin with it and a slash.
    Pose pose;                     ///< Of the root link, or of the file's world if it has one.
    std::optional<bool> floating;  ///< By default, as the file suggests.
    std::map<std::string, double> positions;  ///< Of joints at the start, by their names in the file.

    /// Its joints get motors within their effort limits. Without it the motors are off, but keep those limits.
    bool holdsPose = true;

    FileSource files;                             ///< By default the disk, where an MJCF file's assets always are.
    std::map<std::string, std::string> packages;  ///< The folders that `package://NAME` stands for.
    std::optional<int> material;                  ///< For all its bodies, in place of the file's.

    /// So many of the model's first materials are the scene's own. They stand in for the file's of the same name.
    int sceneMaterials = 0;
};

/// By its text, or else by its name.
bool isRobotFile(const std::string& path, std::string_view text);

/// Adds a robot to the scene, and returns its place in Model::robots. Its notes go to the scene's warnings too.
/// Throws InputError, or std::invalid_argument if the options do not fit the file.
int addRobotFile(Scene& scene, const std::string& path, const RobotOptions& options = {});

/// A robot file opened alone. Throws InputError.
Scene loadRobotScene(const std::string& path, std::optional<bool> floating = {});

}  // namespace jostle
