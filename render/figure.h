// Poses the figure that stands for a person.
#pragma once

#include <array>
#include <span>

#include "engine/model/shape.h"
#include "render/outfit.h"

namespace jostle::render {

/// A leg or an arm, from hanging straight down. Each turn is a quaternion divided by its scalar part.
struct LimbPose {
    Vec3f swing;     ///< At the hip or the shoulder.
    float bend = 0;  ///< About y, at the knee or the elbow.
};

/// As shaders/figure.vert reads it.
struct FigurePose {
    Vec3f position;   ///< Between the hips, from the eye.
    float scale = 1;  ///< Of the mesh.
    Vec3f turnAxis;   ///< The orientation's vector part.
    float turnCosine = 1;
    std::array<LimbPose, 2> legs, arms;  ///< The left, then the right.
    std::array<float, 2> ankles{};       ///< Like LimbPose::bend.
    float twist = 0;                     ///< Of the shoulders about z, likewise.
    float girth = 1;                     ///< Scales the mesh along x and y too.
};

struct FigureInstance {
    FigurePose pose;
    Outfit outfit;
};

/// A height field in the world.
struct Ground {
    const Shape* shape = nullptr;
    Pose origin;
};

/// Leans the figure with its capsule, and bends its legs to put the feet where the gait has them. They stand on one of
/// the `grounds`, or else level with the bottom of the capsule.
FigurePose poseFigure(const ShapeView& capsule, const Pose& pose, const Gait& gait, std::span<const Ground> grounds,
                      const Vec3& eye);

}  // namespace jostle::render
