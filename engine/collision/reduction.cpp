#include "engine/collision/reduction.h"

#include <algorithm>
#include <span>

#include "engine/base/parallel.h"
#include "engine/base/portable_algorithms.h"
#include "engine/math/contact_frame.h"

namespace jostle {
namespace {

/// Normals within this angle [rad] are those of one plane, whose vertices were rounded to floats.
constexpr double kOnePlane = 1e-3;

/// Beyond this many normals, points are no longer grouped.
constexpr int kMostPlanes = 32;

constexpr int kMostCorners = 8, kMostOnPlane = 12;

/// A corner must add this share to the outline's area. A point that is not one may then lie outside a triangle of
/// corners by about kOverhang of its height.
constexpr double kLeastGain = 0.02, kOverhang = 0.2;

/// Points within this share of the outline's length from a line lie on it.
constexpr double kThinnest = 1e-4;

/// Twice the signed area.
JOSTLE_PORTABLE double areaOf(const Vec3& a, const Vec3& b, const Vec3& c) { return cross(b - a, c - a).z; }

JOSTLE_PORTABLE double lengthSquared(const Vec3& a, const Vec3& b) { return square(a.x - b.x) + square(a.y - b.y); }

/// Points with one normal, as x and y along their plane and z for the gap. A point is needless if it lies between
/// others and no lower than they imply, since it then cannot close unless one of them does.
class PlaneReduction {
public:
    /// The points are sorted by gap.
    JOSTLE_PORTABLE explicit PlaneReduction(std::span<const Vec3> points) : points_(points) {
        findOutline();
        const auto nearlyLowest = [&](int i) { return points_[i].z <= points_[0].z + kFlush; };
        if (noneOf(chosen(), nearlyLowest)) chosen_[count_++] = 0;
        for (int i = 0; i < sizeOf(points_) && count_ < kMostOnPlane; ++i) {
            if (!isImplied(points_[i])) chosen_[count_++] = i;
        }
        sortBy(std::span<int>(chosen_).first(count_), [](int a, int b) { return a < b; });
    }

    [[nodiscard]] JOSTLE_PORTABLE std::span<const int> chosen() const { return std::span(chosen_).first(count_); }

private:
    [[nodiscard]] JOSTLE_PORTABLE const Vec3& at(int k) const { return points_[chosen_[k]]; }

    /// Near ties go to the first, and so to the lower.
    template <class Score>
    [[nodiscard]] JOSTLE_PORTABLE int best(const Score& score) const {
        int found = 0;
        double most = 0;
        for (int i = 0; i < sizeOf(points_); ++i) {
            const double here = score(points_[i]);
            if (here <= (1 + kThinnest) * most) continue;
            most = here;
            found = i;
        }
        return found;
    }

    [[nodiscard]] JOSTLE_PORTABLE int farthestFrom(const Vec3& from) const {
        return best([&](const Vec3& p) { return lengthSquared(p, from); });
    }

    /// The corners, counter-clockwise. Each is the one that adds most area.
    JOSTLE_PORTABLE void findOutline() {
        const int first = farthestFrom(points_[0]), second = farthestFrom(points_[first]);
        const double length2 = lengthSquared(points_[first], points_[second]);
        if (length2 <= square(kFlush)) {
            count_ = 1;
            return;
        }
        chosen_[0] = first;
        chosen_[1] = second;
        count_ = 2;
        for (double area = 0; count_ < kMostCorners;) {
            double most = larger(kThinnest * length2, kLeastGain * area);
            int side = -1, corner = 0;
            for (int k = 0; k < count_; ++k) {
                const auto gain = [&](const Vec3& p) { return areaOf(at(k), p, at((k + 1) % count_)); };
                const int farthest = best(gain);
                if (gain(points_[farthest]) <= most) continue;
                most = gain(points_[farthest]);
                side = k;
                corner = farthest;
            }
            if (side < 0) return;
            for (int k = count_; k > side + 1; --k) chosen_[k] = chosen_[k - 1];
            chosen_[side + 1] = corner;
            ++count_;
            area += most;
        }
    }

    JOSTLE_PORTABLE static bool isOverLine(const Vec3& p, const Vec3& a, const Vec3& b) {
        const double length2 = lengthSquared(a, b);
        if (length2 <= square(kFlush) || std::fabs(areaOf(a, b, p)) > 2 * kThinnest * length2) return false;
        const double t = ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / length2;
        return std::fabs(t - 0.5) <= 0.5 + kThinnest && p.z >= a.z + t * (b.z - a.z) - kFlush;
    }

    JOSTLE_PORTABLE static bool isOverTriangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
        const double area = areaOf(a, b, c);
        if (std::fabs(area) <= kThinnest * lengthSquared(a, b)) return false;
        const double u = areaOf(p, b, c) / area, v = areaOf(a, p, c) / area, w = 1 - u - v;
        return std::min({u, v, w}) >= -kOverhang && p.z >= u * a.z + v * b.z + w * c.z - kFlush;
    }

    [[nodiscard]] JOSTLE_PORTABLE bool isImplied(const Vec3& p) const {
        for (int i = 0; i < count_; ++i) {
            if (lengthSquared(p, at(i)) <= square(2 * kFlush) && p.z >= at(i).z - kFlush) return true;
            for (int j = 0; j < i; ++j) {
                if (isOverLine(p, at(i), at(j))) return true;
                for (int k = 0; k < j; ++k) {
                    if (isOverTriangle(p, at(i), at(j), at(k))) return true;
                }
            }
        }
        return false;
    }

    std::span<const Vec3> points_;
    int chosen_[kMostOnPlane]{};
    int count_ = 0;
};

/// Moves what is needed of the spare points that have the normal of the first to the touches.
JOSTLE_PORTABLE void reduceFirstPlane(TouchRoom& room) {
    ShortList<Touch>&left = room.spare, &kept = room.touches;
    ShortList<Vec3>& points = room.points;
    ShortList<int>& places = room.places;
    points.clear();
    places.clear();
    const Touch first = left[0];
    const Mat3 frame = contactFrame(first.normal);
    const auto inPlane = [&](const Touch& touch) {
        // In this form it holds for the first also where that has overflowed.
        return !(squaredNorm(touch.normal - first.normal) >= square(kOnePlane));
    };
    for (int i = 0; i < sizeOf(left); ++i) {
        if (!inPlane(left[i])) continue;
        const Vec3 p = frame.transposedTimes(left[i].coreB - first.coreB);
        points.add({p.y, p.z, left[i].gap});
        places.add(i);
    }
    const PlaneReduction plane(points.items());
    for (const int i : plane.chosen()) kept.add(left[places[i]]);
    left.removeIf(inPlane);
}

/// Keeps, one after another, the point that differs most from those before it for how near it is to closing.
JOSTLE_PORTABLE void keepMostTelling(ShortList<Touch>& touches, ShortList<double>& worth) {
    double size2 = square(kFlush);
    for (const Touch& touch : touches) size2 = larger(size2, squaredNorm(touch.onA() - touches[0].onA()));
    worth.clear();
    for (int i = 0; i < sizeOf(touches); ++i) worth.add(HUGE_VAL);
    for (int last = 0, count = 1; count <= kMostTouches; ++count) {
        const Touch& chosen = touches[last];
        worth[last] = -1;
        for (int i = 0; i < sizeOf(touches); ++i) {
            const Touch& touch = touches[i];
            const double apart2 =
                squaredNorm(touch.normal - chosen.normal) + squaredNorm(touch.onA() - chosen.onA()) / size2;
            worth[i] = smaller(worth[i], apart2 / square(larger(touch.gap - touches[0].gap, 0.0) + kAxisPreference));
        }
        last = 0;
        for (int i = 1; i < sizeOf(touches); ++i) last = worth[i] > worth[last] ? i : last;
    }
    int next = 0;
    touches.removeIf([&](const Touch& /*touch*/) { return !(worth[next++] < 0); });
}

}  // namespace

JOSTLE_OUT_OF_LINE void reduceTouches(TouchRoom& room) {
    ShortList<Touch>& touches = room.touches;
    if (touches.size() < 2) return;
    room.places.clear();
    for (int i = 0; i < touches.size(); ++i) room.places.add(i);
    sortBy(room.places.items(),
           [&](int a, int b) { return touches[a].gap != touches[b].gap ? touches[a].gap < touches[b].gap : a < b; });
    room.spare.clear();
    for (const int i : room.places) room.spare.add(touches[i]);
    touches.clear();
    for (int plane = 0; plane < kMostPlanes && !room.spare.empty(); ++plane) reduceFirstPlane(room);
    for (const Touch& touch : room.spare) touches.add(touch);
    if (touches.size() > kMostTouches) keepMostTelling(touches, room.worth);
}

}  // namespace jostle
