// A person at rest, 1.75 m tall, with the soles at z = 0. It faces +x, and its limbs hang straight down.
#pragma once

#include "render/meshes.h"

namespace jostle::render {

// The skeleton [m]. shaders/figure.vert has the same heights.
inline constexpr double kFigureHeight = 1.75, kFigureRadius = 0.22;
inline constexpr double kHipHeight = 0.92, kAnkleHeight = 0.08, kHipSide = 0.086;  ///< The knee is halfway.
inline constexpr double kBallAhead = 0.14, kHeelBehind = 0.055;                    ///< Of the ankle.

inline constexpr int kFigureKinds = 4;   ///< They differ in build, hair and luggage.
inline constexpr int kFigureLevels = 5;  ///< Of detail, the finest first.

/// Each vertex's `edges` holds its limb, its fabric, and the y of the joints of its limb.
MeshData figureMesh(int kind, int level);

}  // namespace jostle::render
