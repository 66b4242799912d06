#include "engine/collision/piece.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/base/portable_algorithms.h"
#include "engine/collision/narrow_phase.h"
#include "engine/collision/support.h"
#include "engine/math/contact_frame.h"

namespace jostle {
namespace {

/// A graze is this share of the smaller shape's radius, within these bounds [m].
constexpr double kGrazeShare = 1e-3, kLeastGraze = 4 * kFlush, kMostGraze = 1e-4;

JOSTLE_PORTABLE Vec3 inWorld(const Collider& frame, const Vec3& point) {
    return frame.position + frame.rotation * point;
}

JOSTLE_PORTABLE Vec3 normalOf(const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return normalized(cross(b - a, c - a));
}

JOSTLE_PORTABLE Touch touchOf(const Collider& frame, const ManifoldPoint& point) {
    const Vec3 onB = inWorld(frame, point.onB), normal = frame.rotation * point.normal;
    return {onB - point.distance * normal, onB, normal, point.radiusA, point.radiusB, point.gap(), point.feature};
}

/// The manifold is in the frame of `a`, or if `swapped` of `b`, which was then its shape A.
JOSTLE_PORTABLE Patch patchOf(const Piece& a, const Piece& b, bool swapped, const Manifold& manifold) {
    Patch patch{a.index, b.index, manifold.count, {}};
    for (int i = 0; i < manifold.count; ++i) {
        const Touch touch = touchOf((swapped ? b : a).collider, manifold.points[i]);
        patch.points[i] = swapped ? touch.swapped() : touch;
        if (touch.gap < patch.nearest().gap) std::swap(patch.points[0], patch.points[i]);
    }
    return patch;
}

JOSTLE_PORTABLE double halfWidthOfConvex(const ShapeView& shape) {
    if (shape.type != ShapeType::Hull) return shape.radius - largestOf(-shape.halfExtents);
    const ConvexHull& hull = shape.hull();
    Vec3 sum;
    for (const Vec3& vertex : std::span(hull.vertices, hull.vertexCount)) sum += vertex;
    double least = HUGE_VAL;
    for (const ConvexHull::Face& face : std::span(hull.faces, hull.faceCount)) {
        least = smaller(least, face.offset - dot(face.normal, sum) / hull.vertexCount);
    }
    return least;
}

}  // namespace

JOSTLE_OUT_OF_LINE Vec3 Piece::normal() const { return collider.rotation * normalOf(triangle); }

JOSTLE_OUT_OF_LINE Vec3 Piece::middle() const {
    const auto& [a, b, c] = triangle.corners;
    return inWorld(collider, isTriangle() ? (a + b + c) / 3.0 : collider.shape.center);
}

JOSTLE_OUT_OF_LINE double Piece::reachAlong(const Vec3& axis) const {
    const Vec3 local = collider.rotation.transposedTimes(axis);
    const auto& [a, b, c] = triangle.corners;
    return dot(axis, collider.position) + (isTriangle() ? std::max({dot(local, a), dot(local, b), dot(local, c)})
                                                        : extentAlong(collider.shape, local));
}

JOSTLE_OUT_OF_LINE bool Piece::hasFaceAlong(const Vec3& axis) const {
    constexpr double kAligned = 1 - 1e-12;
    const Vec3 local = collider.rotation.transposedTimes(axis);
    const ShapeView& shape = collider.shape;
    if (isTriangle()) return std::fabs(dot(local, normalOf(triangle))) > kAligned;
    if (shape.type == ShapeType::Box) return largestOf(absolute(local)) > kAligned;
    if (shape.type != ShapeType::Hull) return shape.radius == 0 && std::fabs(local.z) > kAligned;
    return anyOf(std::span(shape.hull().faces, shape.hull().faceCount),
                 [&](const ConvexHull::Face& face) { return dot(face.normal, local) > kAligned; });
}

JOSTLE_OUT_OF_LINE Piece pieceOf(const Collider& whole, int index) {
    const ShapeView& shape = whole.shape;
    if (isSurface(shape)) {
        const TriangleMesh& mesh = trianglesOf(shape);
        const auto& [a, b, c] = mesh.triangles[index];
        return {index, whole, {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}}};
    }
    if (shape.type != ShapeType::Compound) return {0, whole};
    const CompoundPart& part = shape.compound().parts[index];
    const ShapeView& view = part.shape;
    const Mat3 turn = toMatrix(part.pose.orientation), &r = whole.rotation;
    return {index,
            {view, inWorld(whole, part.pose.position), {{r * turn.column[0], r * turn.column[1], r * turn.column[2]}}}};
}

JOSTLE_OUT_OF_LINE int partCount(const ShapeView& shape) {
    return shape.type == ShapeType::Compound ? shape.compound().partCount : 1;
}

JOSTLE_OUT_OF_LINE double halfWidthOf(const ShapeView& shape) {
    if (shape.type != ShapeType::Compound) return shape.isSolid() ? halfWidthOfConvex(shape) : 0;
    double least = HUGE_VAL;
    for (const CompoundPart& part : std::span(shape.compound().parts, shape.compound().partCount)) {
        least = smaller(least, halfWidthOfConvex(part.shape));
    }
    return least;
}

JOSTLE_OUT_OF_LINE double grazeOf(const ShapeView& a, const ShapeView& b) {
    const auto size = [](const ShapeView& shape) {
        return shape.isSolid() ? norm(shape.halfExtents) + shape.radius : HUGE_VAL;
    };
    return clamped(kGrazeShare * smaller(size(a), size(b)), kLeastGraze, kMostGraze);
}

JOSTLE_OUT_OF_LINE Patch collidePieces(const Piece& a, const Piece& b, double margin, const Vec3& lean) {
    const bool swapped = !inCollisionOrder(a.collider.shape, b.collider.shape);
    const Piece& first = swapped ? b : a;
    const Collider &frame = first.collider, &second = (swapped ? a : b).collider;
    Manifold manifold;
    if (first.isTriangle()) {
        collideTriangle(first.triangle, second.shape, relativePose(frame, second), margin, manifold,
                        frame.rotation.transposedTimes(lean));
    } else {
        collideShapes(frame, second, margin, manifold, lean);
    }
    return patchOf(a, b, swapped, manifold);
}

JOSTLE_OUT_OF_LINE Patch collideWithFace(const Piece& triangle, const Vec3& side, const Piece& solid, double margin) {
    Triangle face = triangle.triangle;
    if (dot(triangle.normal(), side) < 0) std::swap(face.corners[1], face.corners[2]);
    Manifold manifold;
    collideTriangleFace(face, solid.collider.shape, relativePose(triangle.collider, solid.collider), margin, manifold);
    return patchOf(triangle, solid, false, manifold);
}

JOSTLE_OUT_OF_LINE bool findNearest(const Collider& a, const Collider& b, double margin, Touch& out) {
    ManifoldPoint point{};
    if (!nearestPoint(a, b, margin, point)) return false;
    out = touchOf(a, point);
    return true;
}

JOSTLE_OUT_OF_LINE bool findNearest(const Piece& a, const Piece& b, double margin, Touch& out) {
    if (!a.isTriangle() && !b.isTriangle()) return findNearest(a.collider, b.collider, margin, out);
    const Piece& first = a.isTriangle() ? a : b;
    const Collider &frame = first.collider, &solid = (a.isTriangle() ? b : a).collider;
    ManifoldPoint point{};
    if (!nearestToTriangle(first.triangle, solid.shape, relativePose(frame, solid), margin, point)) return false;
    out = a.isTriangle() ? touchOf(frame, point) : touchOf(frame, point).swapped();
    return true;
}

JOSTLE_OUT_OF_LINE bool findGroundOver(const Collider& field, const Piece& solid, Piece& plane) {
    const HeightField& grid = field.shape.heightField();
    const Vec3 middle = solid.middle(), local = field.rotation.transposedTimes(middle - field.position);
    const double x = (local.x / field.shape.halfExtents.x + 1) / 2 * (grid.columns - 1),
                 y = (local.y / field.shape.halfExtents.y + 1) / 2 * (grid.rows - 1);
    if (!(x >= 0 && y >= 0 && x < grid.columns - 1 && y < grid.rows - 1)) return false;
    const int column = static_cast<int>(x), row = static_cast<int>(y);
    const Piece over = pieceOf(field, 2 * (row * (grid.columns - 1) + column) + static_cast<int>(y - row > x - column));
    const Vec3 up = over.normal();
    if (dot(up, middle - over.middle()) >= 0) return false;
    const Mat3 frame = contactFrame(up);
    plane = {over.index, {{ShapeType::Plane, {}}, over.middle(), {{frame.column[1], frame.column[2], up}}}};
    return true;
}

}  // namespace jostle
