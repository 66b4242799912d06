#pragma once

#include <span>
#include <vector>

#include "engine/io/color.h"
#include "engine/model/model.h"
#include "render/camera.h"

// What a picture needs to know about a scene, judged from its geometry alone.
namespace jostle::render {

/// A static, steep and thin box, such as the side of a bin. It would hide what it holds, so it is drawn as glass.
bool isWall(const Body& body, const Pose& pose);

/// The median width of the moving bodies, or 1 m if there are none. Markers and arrows are sized by it.
double typicalSize(const Model& model);

/// sRGB. The scene's own colour if it gives one; much heavier bodies than the rest are otherwise dark.
std::vector<Vec3f> bodyColors(const Model& model, std::size_t sceneBodies);

/// What a camera should show of the first `poses.size()` bodies: those that move, the ground under them, and the
/// room that they can swing through.
std::vector<Ball> subjectOf(const Model& model, std::span<const Pose> poses);

inline Vec3 planeNormal(const Pose& pose) { return rotate(pose.orientation, {0, 0, 1}); }

}  // namespace jostle::render
