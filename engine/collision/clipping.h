// The part of a segment or a rectangle that is over a face, which lies about the origin in the plane z = 0.
#pragma once

#include "engine/collision/manifold.h"

namespace jostle::collision {

/// Huge but finite for 0, so that a line parallel to a side needs no case of its own.
JOSTLE_INLINE double reciprocal(double x) { return 1 / std::copysign(larger(std::fabs(x), 1e-100), x); }

/// Empty if low > high.
struct Interval {
    double low, high;

    /// The part in which |from + t / inverseRate| <= limit.
    [[nodiscard]] JOSTLE_INLINE Interval within(double from, double inverseRate, double limit) const {
        const double toEnter = (-limit - from) * inverseRate, toLeave = (limit - from) * inverseRate;
        return {larger(low, smaller(toEnter, toLeave)), smaller(high, larger(toEnter, toLeave))};
    }
};

struct Rectangle {
    Vec3 centre, u, v;  ///< u and v are unit vectors.
    double halfU, halfV;

    /// 0 to 3 go round it.
    [[nodiscard]] JOSTLE_INLINE Vec3 corner(int i) const {
        return centre + (i == 0 || i == 3 ? halfU : -halfU) * u + (i < 2 ? halfV : -halfV) * v;
    }
};

/// The face of a box whose outward normal is nearest to `direction`.
JOSTLE_INLINE Rectangle faceToward(const Vec3& half, const RelativePose& box, const Vec3& direction) {
    const Vec3 local = box.rotation.transposedTimes(direction);
    const int k = largestAxis(absolute(local));
    const Vec3 size = axisLast(half, k), *axes = box.rotation.column;
    return {box.position + std::copysign(size.z, component(local, k)) * axes[k], axes[(k + 1) % 3], axes[(k + 2) % 3],
            size.x, size.y};
}

/// The corners of a convex polygon, in no order.
struct Corners {
    /// Unlike a Vec3 it is not cleared first, which would cost as much as the clipping.
    struct Corner {
        double x, y, z;
    };

    int count = 0;
    Corner at[12];

    /// Writes the corner in any case, to spare a branch.
    JOSTLE_INLINE void addIf(bool wanted, const Vec3& p) {
        at[count] = {p.x, p.y, p.z};
        count += static_cast<int>(wanted);
    }
};

/// Adds where the side from `start` comes over the face, and where it leaves the face before its own end.
JOSTLE_INLINE void clipSide(const Vec3& start, const Vec3& direction, const Vec3& inverseRates, double length,
                            const Vec3& limit, Corners& out) {
    const Interval part =
        Interval{0, length}.within(start.x, inverseRates.x, limit.x).within(start.y, inverseRates.y, limit.y);
    const Vec3 first = start + part.low * direction, last = start + part.high * direction;
    out.addIf(larger(part.low - part.high, first.z - limit.z) < 0, first);
    out.addIf(larger(larger(part.low - part.high, part.high - length), last.z - limit.z) < 0, last);
}

/// The corners of the part of `r` with |x| <= limit.x and |y| <= limit.y, but only those with z < limit.z.
/// `r` must not be vertical.
JOSTLE_INLINE void clipRectangle(const Rectangle& r, const Vec3& limit, Corners& out) {
    const Vec3 inverseU{reciprocal(r.u.x), reciprocal(r.u.y), 0}, inverseV{reciprocal(r.v.x), reciprocal(r.v.y), 0};
    clipSide(r.corner(0), -r.u, -inverseU, 2 * r.halfU, limit, out);
    clipSide(r.corner(1), -r.v, -inverseV, 2 * r.halfV, limit, out);
    clipSide(r.corner(2), r.u, inverseU, 2 * r.halfU, limit, out);
    clipSide(r.corner(3), r.v, inverseV, 2 * r.halfV, limit, out);

    const double inverseArea = 1 / (r.u.x * r.v.y - r.u.y * r.v.x);
    JOSTLE_UNROLL
    for (int i = 0; i < 4; ++i) {  // The face's own corners, where they are under the rectangle.
        const double x = i == 0 || i == 3 ? limit.x : -limit.x, y = i < 2 ? limit.y : -limit.y;
        const double dx = x - r.centre.x, dy = y - r.centre.y;
        const double s = (dx * r.v.y - dy * r.v.x) * inverseArea, t = (dy * r.u.x - dx * r.u.y) * inverseArea;
        const double z = r.centre.z + s * r.u.z + t * r.v.z;
        out.addIf(larger(larger(std::fabs(s) - r.halfU, std::fabs(t) - r.halfV), z - limit.z) < 0, {x, y, z});
    }
}

JOSTLE_PORTABLE void sortRoundCentre(Corners& corners) {
    double middleX = 0, middleY = 0, angles[12];
    for (int i = 0; i < corners.count; ++i) {
        middleX += corners.at[i].x;
        middleY += corners.at[i].y;
    }
    middleX /= corners.count;
    middleY /= corners.count;
    for (int i = 0; i < corners.count; ++i) {
        const Corners::Corner corner = corners.at[i];
        // The order starts in an odd direction, in which no corner of a tidy stack lies.
        const double dx = corner.x - middleX, dy = corner.y - middleY, x = dx + 0.1234 * dy, y = dy - 0.1234 * dx;
        const double angle = std::copysign(1 - x * reciprocal(std::fabs(x) + std::fabs(y)), y);  // Rises as atan2.
        int place = i;
        for (; place > 0 && angles[place - 1] > angle; --place) {
            angles[place] = angles[place - 1];
            corners.at[place] = corners.at[place - 1];
        }
        angles[place] = angle;
        corners.at[place] = corner;
    }
}

/// Drops the corners that add least area, but never the last of those that are as low (in z) as the lowest.
JOSTLE_PORTABLE void reduceToFour(Corners& corners) {
    sortRoundCentre(corners);
    double lowest = HUGE_VAL;
    for (int i = 0; i < corners.count; ++i) lowest = smaller(lowest, corners.at[i].z);
    const double low = lowest + kAxisPreference / 2;
    while (corners.count > kMaxPairContacts) {
        int drop = 0, lowCount = 0;
        for (int i = 0; i < corners.count; ++i) lowCount += static_cast<int>(corners.at[i].z <= low);
        double least = HUGE_VAL;
        for (int i = 0; i < corners.count; ++i) {
            const Corners::Corner &p = corners.at[i], &before = corners.at[i == 0 ? corners.count - 1 : i - 1],
                                  &after = corners.at[i + 1 == corners.count ? 0 : i + 1];
            const double area = std::fabs((before.x - p.x) * (after.y - p.y) - (before.y - p.y) * (after.x - p.x));
            if (area < 0.999 * least && (p.z > low || lowCount > 1)) {  // Ties go to the first, whatever the rounding.
                least = area;
                drop = i;
            }
        }
        --corners.count;
        for (int i = drop; i < corners.count; ++i) corners.at[i] = corners.at[i + 1];
    }
}

}  // namespace jostle::collision
