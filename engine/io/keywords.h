// The words of the scene format that stand for the model's enumerations.
#pragma once

#include <array>
#include <string_view>

namespace jostle {

/// In the order of ShapeType.
inline constexpr std::array<std::string_view, 9> kShapeNames{"plane",    "mesh", "height_field", "compound", "hull",
                                                             "cylinder", "box",  "capsule",      "sphere"};

/// In the order of JointType.
inline constexpr std::array<std::string_view, 6> kJointNames{"ball",  "hinge",    "slider",
                                                             "fixed", "distance", "sphere_on_sphere"};

/// In the order of MotorMode, and then another word for its last.
inline constexpr std::array<std::string_view, 5> kMotorNames{"off", "position", "velocity", "torque", "force"};

/// A robot's "file" that stands for the arm within the program.
inline constexpr std::string_view kBuiltinArm = "builtin:arm";

}  // namespace jostle
