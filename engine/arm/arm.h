#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/robot.h"

namespace jostle {

inline constexpr double kSlowestPace = 0.1, kFastestPace = 3;

/// What the controller knows of a joint beside what the model says. Units are the joint's own.
struct ArmAxis {
    /// Of a joint that a gear ties to a driven one: position = ratio * (the leader's) + offset. It has no motor.
    int leader = -1;
    double ratio = 1, offset = 0;

    bool finger = false;
    bool movesTool = false;
    double scale = 1;     ///< The travel that counts as much as a radian.
    double topSpeed = 0;  ///< Finite.
    double home = 0;      ///< Its position at the start.
    double slack = 0;     ///< How far the controller's reference may be from the joint.
};

/// Two fingers that close on each other.
struct Gripper {
    struct Drive {
        int axis = 0;
        double open = 0, closed = 0;
        double squeeze = 0;  ///< The error at which its motor gives the grip force.
    };

    std::vector<Drive> drives;
    BodyIndex fingers[2]{};
    Pose pinch;           ///< In the tool frame: between the pads, with z towards their tips and y across them.
    double padReach = 0;  ///< From there to the tips [m].
    double widest = 0;    ///< [m]
    double force = 0;     ///< Of each pad [N].
};

/// Pick an object up, wherever it is, and set it down on what lies beneath a point.
struct Transfer {
    BodyIndex object = 0;
    Vec3 to;
};

/// A robot with a fixed base that a controller drives.
struct Arm {
    int robot = 0;  ///< Its place in Model::robots.
    LinkFrame tool;
    bool hasTask = false;
    bool hasGripper = false;

    std::vector<ArmAxis> axes;  ///< One for each of Robot::joints.
    double reach = 0;           ///< Along the links from the first joint to the tool [m].
    Gripper gripper;
    std::vector<Transfer> task;  ///< Done in this order, for ever.
};

struct ArmOptions {
    std::string tool;                 ///< A link's name. By default it finds the tool frame by itself.
    std::optional<double> gripForce;  ///< Of each pad [N].
    std::vector<Transfer> task;
};

/// Gives a robot a controller, in place of any that it has, and its joints the motors for that.
/// Throws std::invalid_argument, and changes nothing, if it cannot drive the robot or the options make no sense.
void setUpArm(Model& model, int robot, const ArmOptions& options);

/// The same for a controller that only holds the pose. It returns false instead of throwing.
bool addArm(Model& model, int robot, const std::string& toolName = {});

/// The largest grip force that the fingers' effort limit allows, with some to spare. It may be infinite [N].
double strongestGrip(const Model& model, const Arm& arm);

/// For SetGripForce. Throws std::invalid_argument, and changes nothing, if the arm cannot have that force.
void setGripForce(Model& model, int index, double force);

}  // namespace jostle
