#pragma once

#include "engine/io/robot/notes.h"
#include "engine/io/robot/robot_file.h"

namespace jostle::robot {

/// Finds the files that a URDF file names, with no ROS installed.
class MeshFinder {
public:
    MeshFinder(const std::string& urdfPath, const RobotOptions& options, Notes& notes);

    std::optional<std::filesystem::path> find(const std::string& text, const Place& place);

    /// Where find() looks for it, and what a user can do, in sentences.
    [[nodiscard]] std::string advice(const std::string& text) const;

private:
    struct Reference;

    [[nodiscard]] std::vector<std::filesystem::path> statedPlaces(const Reference& reference) const;
    [[nodiscard]] std::optional<std::filesystem::path> existing(const std::filesystem::path& candidate) const;

    const RobotOptions& options_;
    Notes& notes_;
    std::vector<std::filesystem::path> folders_;  ///< The file's own, then its parents.
};

}  // namespace jostle::robot
