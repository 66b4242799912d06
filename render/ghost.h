#pragma once

#include "render/picture.h"

namespace jostle::render {

/// The body that lies farthest from its ghost.
struct Stray {
    BodyIndex body = 0;
    double distance = 0;  ///< Of the point that differs most, at most [m].
};

/// Lays `other`, which has its model, poses and gaits, over the picture in one colour. Only what has
/// visibly parted from its twin is drawn, and a line ties the stray to its ghost. Returns none while all agree.
std::optional<Stray> addGhost(Picture& picture, Picture other, const Vec3f& color, float pixel);

}  // namespace jostle::render
