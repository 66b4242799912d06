// Names for the points of a manifold.
#pragma once

#include "engine/collision/manifold.h"

namespace jostle::collision {

/// Two points can lie between the same features. The later one then gets the next name that is free.
JOSTLE_PORTABLE void makeFeaturesUnique(Manifold& out) {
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

/// The face, edge or corner of a box that `p` is on, in 6 bits. `inner` is a little less than the box's half extents.
JOSTLE_INLINE std::uint32_t boxFeature(const Vec3& inner, const Vec3& p) {
    const auto sides = [](double x, double limit) {
        return static_cast<std::uint32_t>(x > limit) + 2 * static_cast<std::uint32_t>(x < -limit);
    };
    return sides(p.x, inner.x) + 4 * sides(p.y, inner.y) + 16 * sides(p.z, inner.z);
}

/// For cores that are boxes, some with sides of no length. The names come from where the points are, so which box was
/// clipped to which makes no difference.
JOSTLE_INLINE void nameBoxFeatures(const Vec3& halfA, const Vec3& halfB, const RelativePose& b, Manifold& out) {
    const Vec3 rim{4 * kFlush, 4 * kFlush, 4 * kFlush}, innerA = halfA - rim, innerB = halfB - rim;
    std::uint64_t seen = 0, repeats = 0;  // A filter, since comparing each pair of names costs as much as making them.
    for (int i = 0; i < out.count; ++i) {
        ManifoldPoint& p = out.points[i];
        const std::uint32_t onA = boxFeature(innerA, p.onB - p.distance * p.normal);
        p.feature = 64 * onA + boxFeature(innerB, b.rotation.transposedTimes(p.onB - b.position));
        const std::uint64_t bit = std::uint64_t{1} << (p.feature % 61);
        repeats |= seen & bit;
        seen |= bit;
    }
    if (repeats != 0) makeFeaturesUnique(out);
}

}  // namespace jostle::collision
