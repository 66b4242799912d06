// Names for the points of a manifold.
#pragma once

#include "engine/collision/manifold.h"

namespace jostle::collision {

/// Two points can lie between the same features. The later one then gets the next name that is free.
JOSTLE_INLINE void makeFeaturesUnique(Manifold& out) {
    constexpr std::uint32_t kStride = 0x1001, kMask = (1U << kFeatureBits) - 1;
    for (int i = 1; i < out.count; ++i) {
        std::uint32_t& feature = out.points[i].feature;
        for (int j = 0; j < i; ++j) {
            if (out.points[j].feature != feature) continue;
            feature = (feature + kStride) & kMask;
            j = -1;
        }
    }
}

/// The face, edge or corner of a box that `p` is on, in 6 bits. Which box was clipped to which makes no difference.
JOSTLE_INLINE std::uint32_t boxFeature(const Vec3& half, const Vec3& p) {
    const auto sides = [](double x, double limit) {
        const double inner = limit - 4 * kFlush;
        return static_cast<std::uint32_t>(x > inner) + 2 * static_cast<std::uint32_t>(-x > inner);
    };
    return sides(p.x, half.x) + 4 * sides(p.y, half.y) + 16 * sides(p.z, half.z);
}

/// For cores that are boxes, some with sides of no length, and for a plane.
JOSTLE_INLINE void nameBoxFeatures(const Vec3& halfA, const Vec3& halfB, const RelativePose& b, Manifold& out) {
    for (int i = 0; i < out.count; ++i) {
        ManifoldPoint& p = out.points[i];
        p.feature = 64 * boxFeature(halfA, p.onB - p.distance * p.normal) +
                    boxFeature(halfB, b.rotation.transposedTimes(p.onB - b.position));
    }
    makeFeaturesUnique(out);
}

}  // namespace jostle::collision
