#include "tests/engine/collision/reference.h"

#include <algorithm>
#include <array>
#include <vector>

namespace jostle::test {
namespace {

/// Of the core. Those of a segment or a point repeat.
std::array<Vec3, 8> cornersOf(const Placed& body) {
    std::array<Vec3, 8> corners;
    for (int i = 0; i < 8; ++i) {
        const Vec3 signs{i % 2 == 0 ? -1.0 : 1.0, i / 2 % 2 == 0 ? -1.0 : 1.0, i < 4 ? -1.0 : 1.0};
        corners[i] = toWorld(body.pose, scaled(signs, body.shape.halfExtents));
    }
    return corners;
}

/// The distance from a convex body is convex along a line, so a ternary search finds its least value.
double leastAlongEdge(const Placed& body, Vec3 from, Vec3 to) {
    for (int i = 0; i < 80 && from != to; ++i) {
        const Vec3 third = (to - from) / 3.0;
        if (signedDistance(body, from + third) < signedDistance(body, to - third)) {
            to -= third;
        } else {
            from += third;
        }
    }
    return signedDistance(body, from);
}

double leastAlongEdges(const Placed& body, const Placed& edgesOf) {
    const std::array<Vec3, 8> corners = cornersOf(edgesOf);
    double least = HUGE_VAL;
    for (int i = 0; i < 8; ++i) {
        for (const int bit : {1, 2, 4}) {
            if ((i & bit) == 0) least = std::min(least, leastAlongEdge(body, corners[i], corners[i + bit]));
        }
    }
    return least - edgesOf.shape.radius;
}

/// Over the normals of all faces that the difference of the cores can have.
double widestGap(const Placed& a, const Placed& b) {
    std::vector<Vec3> axes;
    for (const Vec3& u : toMatrix(a.pose.orientation).column) axes.push_back(u);
    for (const Vec3& v : toMatrix(b.pose.orientation).column) axes.push_back(v);
    for (int i = 0; i < 9; ++i) axes.push_back(cross(axes[i / 3], axes[3 + i % 3]));
    double widest = -HUGE_VAL;
    for (const Vec3& axis : axes) {
        if (norm(axis) > 0) {
            widest = std::max({widest, gapAlong(a, b, normalized(axis)), gapAlong(a, b, -normalized(axis))});
        }
    }
    return widest;
}

}  // namespace

Shape Dice::shape(ShapeType type, double least, double most) {
    const Vec3 size{logBetween(least, most), logBetween(least, most), logBetween(least, most)};
    if (type == ShapeType::Plane) return Shape::plane();
    if (type == ShapeType::Box) return Shape::box(size);
    return type == ShapeType::Sphere ? Shape::sphere(size.x / 2)
                                     : Shape::capsule(size.x / 2, below(10) == 0 ? 0 : size.y);
}

double signedDistance(const Placed& body, const Vec3& point) {
    const Vec3 local = toBody(body.pose, point), d = absolute(local) - body.shape.halfExtents;
    if (body.shape.type == ShapeType::Plane) return local.z;
    const Vec3 outside{std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)};
    return norm(outside) + std::min(std::max({d.x, d.y, d.z}), 0.0) - body.shape.radius;
}

double gapAlong(const Placed& a, const Placed& b, const Vec3& axis) {
    double top = -HUGE_VAL, bottom = HUGE_VAL;
    for (const Vec3& corner : cornersOf(a)) top = std::max(top, dot(corner, axis));
    for (const Vec3& corner : cornersOf(b)) bottom = std::min(bottom, dot(corner, axis));
    return bottom - top - a.shape.radius - b.shape.radius;
}

double signedDistance(const Placed& a, const Placed& b) {
    if (a.shape.type == ShapeType::Plane) return gapAlong(a, b, rotate(a.pose.orientation, {0, 0, 1}));
    const double widest = widestGap(a, b);
    const bool solidCore = a.shape.type == ShapeType::Box || b.shape.type == ShapeType::Box;
    if (solidCore && widest + a.shape.radius + b.shape.radius <= 0) return widest;
    return std::min(leastAlongEdges(a, b), leastAlongEdges(b, a));
}

BodyIndex add(Model& model, const Placed& body, double mass, const Vec3& velocity, int material) {
    return model.addBody({"", body.shape, mass, material, body.pose, {velocity, {}}, {}});
}

}  // namespace jostle::test
