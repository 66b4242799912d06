#pragma once

#include "engine/io/robot/assembly.h"
#include "engine/io/robot/finishes.h"
#include "engine/io/robot/robot_file.h"

namespace jostle::robot {

/// Gives the model a robot's bodies, and the robot their frames and visuals.
class BodyMaker {
public:
    BodyMaker(Model& model, Description& description, const Assembly& assembly, const RobotOptions& options,
              Robot& robot);

    /// Returns the part's body. A static part's planes, height fields and concave meshes follow as bodies of their own.
    /// Throws std::invalid_argument if the model refuses one.
    std::vector<BodyIndex> add(int part, const Pose& pose);

    BodyIndex addCarrier(const std::string& name, const Pose& pose) { return model_.addCarrier(bodyName(name), pose); }

    /// A link's or a joint's name in the scene.
    [[nodiscard]] std::string prefixed(const std::string& name) const {
        return options_.name.empty() ? name : options_.name + '/' + name;
    }

private:
    std::string bodyName(const std::string& wanted);
    std::vector<BodyIndex> addShaped(int index, const Pose& pose);
    void addFramesAndVisuals(int part, BodyIndex body);

    Model& model_;
    const Description& description_;
    Notes& notes_;
    const Assembly& assembly_;
    const RobotOptions& options_;
    Robot& robot_;
    Finishes finishes_;
    std::set<std::string> names_{"world"};
};

}  // namespace jostle::robot
