#pragma once

#include "engine/io/robot/description.h"

namespace jostle::robot {

/// Gives a model the materials for a robot's finishes.
class Finishes {
public:
    /// `mixesAsMjcf`: a pair takes the larger friction, unless priorities or condim 1 say otherwise.
    /// `sceneMaterials`: see RobotOptions.
    Finishes(Model& model, std::string robotName, bool mixesAsMjcf, int sceneMaterials)
        : model_(model), robotName_(std::move(robotName)), mixesAsMjcf_(mixesAsMjcf), sceneMaterials_(sceneMaterials) {}

    /// A body has one material, so the shape that grips best decides.
    int materialFor(std::span<const Collision> collisions, const Link& link, Notes& notes);

private:
    int materialOf(const Finish& finish);

    Model& model_;
    std::string robotName_;
    bool mixesAsMjcf_;
    int sceneMaterials_;
    std::vector<std::pair<Finish, int>> known_;
};

}  // namespace jostle::robot
