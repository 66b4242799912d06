#pragma once

#include <optional>
#include <span>

#include "engine/model/joint_reading.h"
#include "render/overlay.h"
#include "render/sight.h"

namespace jostle::render {

inline const Vec3f kJointColor = colorFromHex(0xF1F4F9), kLimitColor = colorFromHex(0xFF8FB5),
                   kSpringColor = colorFromHex(0xB6F25C), kMotorColor = colorFromHex(0xC9A2FF),
                   kRopeColor = colorFromHex(0xE3C08A), kJointGapColor = colorFromHex(0xFF5A5A);

/// Draws each joint by its type: its axis, its limits, its spring and its motor's target. One too small to read is a
/// dot. `readings` has one for each joint, at the picture's poses. The `chosen` one is larger, and in front.
/// A robot's other joints show only with its collision shapes.
void addJointStrokes(Picture& picture, std::span<const JointReading> readings, const OverlayScale& scale,
                     std::optional<int> chosen, const Sight& sight = {});

/// Draws each joint's frame twice: long and thin as its first body carries it, and short and thick as its second does.
void addJointFrames(Picture& picture, std::span<const JointReading> readings, const OverlayScale& scale,
                    const Sight& sight);

/// Where a joint is clicked.
Vec3 jointHandle(const Joint& joint, const JointReading& reading);

/// The joint whose handle is nearest to `pixel`, within `radius` pixels and `clearDepth` of the eye.
std::optional<int> pickJoint(const Camera& camera, const Pixel& pixel, std::span<const Joint> joints,
                             std::span<const JointReading> readings, double radius, double clearDepth,
                             const Sight& sight = {});

}  // namespace jostle::render
