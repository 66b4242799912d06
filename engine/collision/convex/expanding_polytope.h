// A polytope that grows within B - A, round the origin, until its nearest face is on that set's boundary (EPA).
#pragma once

#include "engine/collision/convex/simplex.h"

namespace jostle::collision {

class ExpandingPolytope {
public:
    struct Face {
        Vec3 normal;                   ///< Outward.
        double offset = 0;             ///< Infinite if the face is gone.
        std::uint8_t corners[4] = {};  ///< The first comes again last.
    };

    /// It begins as the two sides of the simplex's first three corners. `rounding` is that of their places [m].
    JOSTLE_PORTABLE ExpandingPolytope(const Simplex& start, double rounding) : rounding_(rounding) {
        for (; pointCount_ < 3; ++pointCount_)
            points_[pointCount_] = {start.corners[pointCount_], start.onB[pointCount_]};
        setFace(faceCount_++, 0, 1, 2);
        setFace(faceCount_++, 0, 2, 1);
        if (start.count == 4) grow(heightOver(0, start.corners[3]) > 0 ? 0 : 1, {start.corners[3], start.onB[3]});
    }

    [[nodiscard]] JOSTLE_INLINE const Face& face(int i) const { return faces_[i]; }

    [[nodiscard]] JOSTLE_PORTABLE int nearestFace() const {
        int nearest = 0;
        for (int i = 1; i < faceCount_; ++i) nearest = faces_[i].offset < faces_[nearest].offset ? i : nearest;
        return nearest;
    }

    /// Takes in a point that is over face `seen`. False, with nothing changed, if there is no room for it or if
    /// rounding would tear the surface.
    JOSTLE_PORTABLE bool grow(int seen, const DifferencePoint& point) {
        Horizon horizon;
        if (pointCount_ == kMostPoints || !findHorizon(seen, point.at, horizon)) return false;
        if (faceCount_ + horizon.edgeCount - horizon.faceCount > kMostFaces) return false;
        points_[pointCount_] = point;
        for (int i = 0; i < horizon.faceCount; ++i) faces_[horizon.faces[i]].offset = HUGE_VAL;
        for (int i = 0; i < horizon.edgeCount; ++i) {
            setFace(i < horizon.faceCount ? horizon.faces[i] : faceCount_++, horizon.from[i], horizon.to[i],
                    pointCount_);
        }
        ++pointCount_;
        return true;
    }

    /// The point of B that goes with the surface's nearest point to `target`, which is likely to be on face `first`.
    [[nodiscard]] JOSTLE_PORTABLE Vec3 pointOnB(const Vec3& target, int first, double tolerance) const {
        Vec3 best;
        double least = HUGE_VAL;
        for (int k = 0; k < faceCount_ && least > tolerance; ++k) {
            const int i = (first + k) % faceCount_;
            if (std::fabs(heightOver(i, target)) >= least) continue;
            Simplex triangle;
            for (int corner = 0; corner < 3; ++corner) {
                const DifferencePoint& point = points_[faces_[i].corners[corner]];
                triangle.add({point.at - target, point.onB});
            }
            const NearestOnSimplex nearest = triangle.nearest();
            if (nearest.distance < least) best = triangle.pointOnB(nearest);
            least = smaller(nearest.distance, least);
        }
        return best;
    }

private:
    static constexpr int kMostPoints = 96, kMostFaces = 2 * kMostPoints;

    /// The faces that a point is over, and the edges round them.
    struct Horizon {
        int faceCount = 0, edgeCount = 0;
        std::uint8_t faces[kMostFaces], from[kMostPoints], to[kMostPoints];
    };

    [[nodiscard]] JOSTLE_INLINE double heightOver(int i, const Vec3& point) const {
        return dot(faces_[i].normal, point) - faces_[i].offset;
    }

    JOSTLE_PORTABLE void setFace(int i, int a, int b, int c) {
        Face& face = faces_[i];
        const Vec3 area = areaNormal(points_[a].at, points_[b].at, points_[c].at);
        const bool empty = !(squaredNorm(area) > 0);
        face.normal = empty ? area : normalized(area);
        face.offset = empty ? HUGE_VAL : dot(face.normal, points_[a].at);
        const int ring[4] = {a, b, c, a};
        for (int k = 0; k < 4; ++k) face.corners[k] = static_cast<std::uint8_t>(ring[k]);
        for (int k = 0; k < 3; ++k) faceLeftOf_[ring[k]][ring[k + 1]] = static_cast<std::uint8_t>(i);
    }

    JOSTLE_PORTABLE bool findHorizon(int seen, const Vec3& point, Horizon& out) const {
        bool reached[kMostFaces] = {}, onHorizon[kMostPoints] = {};
        out.faces[out.faceCount++] = static_cast<std::uint8_t>(seen);
        reached[seen] = true;
        for (int i = 0; i < out.faceCount; ++i) {
            for (int k = 0; k < 3; ++k) {
                const std::uint8_t from = faces_[out.faces[i]].corners[k], to = faces_[out.faces[i]].corners[k + 1];
                const std::uint8_t beyond = faceLeftOf_[to][from];
                if (reached[beyond]) continue;
                if (heightOver(beyond, point) > rounding_) {
                    reached[beyond] = true;
                    out.faces[out.faceCount++] = beyond;
                    continue;
                }
                if (onHorizon[from]) return false;
                onHorizon[from] = true;
                out.from[out.edgeCount] = from;
                out.to[out.edgeCount++] = to;
            }
        }
        return out.edgeCount >= 3;
    }

    double rounding_;
    int pointCount_ = 0, faceCount_ = 0;
    DifferencePoint points_[kMostPoints];
    Face faces_[kMostFaces];
    std::uint8_t faceLeftOf_[kMostPoints][kMostPoints];  ///< Set only for the edges that there are.
};

}  // namespace jostle::collision
