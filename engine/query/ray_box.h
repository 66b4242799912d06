#pragma once

#include <algorithm>

#include "engine/model/piece_tree.h"
#include "engine/query/ray.h"

namespace jostle {

/// Tests one ray against many boxes. It errs towards a hit, so that rounding never hides what a box holds.
class RayBoxTest {
public:
    explicit RayBoxTest(const Ray& ray) : origin_(ray.origin) {
        // A finite stand-in for 1 / 0 keeps NaN out, where the ray runs in the plane of a box's side.
        for (int k = 0; k < 3; ++k) slowness_[k] = std::clamp(1 / ray.direction[k], -1e100, 1e100);
    }

    [[nodiscard]] bool meets(const Bounds& box, double maxDistance) const {
        const Vec3 low = box.low - origin_, high = box.high - origin_;
        double enter = 0, leave = maxDistance;
        for (int k = 0; k < 3; ++k) {
            const double a = (low[k] - kSlack) * slowness_[k], b = (high[k] + kSlack) * slowness_[k];
            enter = larger(enter, smaller(a, b));
            leave = smaller(leave, larger(a, b));
        }
        return enter <= leave;
    }

private:
    static constexpr double kSlack = 1e-7;  ///< [m]

    Vec3 origin_, slowness_;
};

}  // namespace jostle
