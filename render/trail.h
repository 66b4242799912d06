#pragma once

#include <span>
#include <vector>

#include "render/picture.h"

namespace jostle::render {

/// The whole way that a point has come, in bounded memory: a trail that grows too long loses every other point.
class Trail {
public:
    /// `step` is the least movement worth keeping at first [m].
    Trail(const Vec3& start, double step) : points_{start}, step_(step) {}

    void follow(const Vec3& point);

    [[nodiscard]] std::span<const Vec3> points() const { return points_; }

private:
    std::vector<Vec3> points_;
    double step_;
};

/// If `present` is given, the trail ends there: the picture lies within the last step, and so behind its newest point.
void addTrail(Picture& picture, const Trail& trail, const Vec3* present, const Vec3f& color, float pixel);

}  // namespace jostle::render
