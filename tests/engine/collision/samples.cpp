#include "tests/engine/collision/samples.h"

#include <cstdlib>
#include <numeric>
#include <string>

#include "engine/collision/shape_distance.h"
#include "engine/model/convex_hull.h"

namespace jostle::test {
namespace {

void addLooseTriangle(const Vec3& a, const Vec3& b, const Vec3& c, Dice& dice, std::vector<Vec3>& vertices,
                      std::vector<TriangleIndices>& triangles) {
    const int first = static_cast<int>(vertices.size()), flip = dice.below(2);
    vertices.insert(vertices.end(), {a, b, c});
    triangles.push_back({first, first + 1 + flip, first + 2 - flip});
}

}  // namespace

std::vector<int> seeds(int count) {
    if (const char* only = std::getenv("JOSTLE_SEED")) return {std::stoi(only)};
    const char* factor = std::getenv("JOSTLE_FUZZ");
    std::vector<int> all(count * (factor != nullptr ? std::stoul(factor) : 1));
    std::iota(all.begin(), all.end(), 0);
    return all;
}

Shape sampleOf(ShapeType type, double size, Dice& dice) {
    const Vec3 sides = size * (Vec3{0.7, 0.7, 0.7} + dice.inCube(0.3));
    if (type == ShapeType::Sphere) return Shape::sphere(sides.x / 2);
    if (type == ShapeType::Capsule) return Shape::capsule(sides.x / 4, sides.y);
    if (type == ShapeType::Box) return Shape::box(sides);
    if (type == ShapeType::Cylinder) return Shape::cylinder(sides.x / 2, sides.y);
    if (type != ShapeType::Compound) {
        std::vector<Vec3> points(16);
        for (Vec3& point : points) point = 0.6 * scaled(sides, dice.direction());
        return type == ShapeType::Hull ? Shape::hullOf(points) : surfaceOf(Shape::hullOf(points), dice);
    }
    std::vector<CompoundPart> parts(3);
    for (CompoundPart& part : parts) {
        part = {sampleOf(kSolids[dice.below(5)], 0.6 * size, dice), {dice.inCube(0.2 * size), dice.orientation()}};
    }
    return Shape::compoundOf(parts);
}

Shape boxHull(const Vec3& size) {
    std::vector<Vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = scaled(size, {(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
    return Shape::hullOf(corners);
}

Shape surfaceOf(const Shape& hull, Dice& dice) {
    const ConvexHull& solid = hull.hull();
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;
    for (const ConvexHull::Face& face : std::span(solid.faces, solid.faceCount)) {
        const auto corner = [&](int k) { return solid.vertices[solid.corners[face.first + k]]; };
        for (int k = 2; k < face.count; ++k) {
            addLooseTriangle(corner(0), corner(k - 1), corner(k), dice, vertices, triangles);
        }
    }
    return Shape::meshOf(vertices, triangles);
}

Shape terrain(ShapeType type, double size, int cells, const std::function<double(double, double)>& height, Dice& dice) {
    std::vector<double> heights;
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            heights.push_back(height(size * column / cells - size / 2, size * row / cells - size / 2));
        }
    }
    Shape field = Shape::heightFieldOf(heights, cells + 1, size, size);
    if (type == ShapeType::HeightField) return field;
    const TriangleMesh& grid = field.heightField().surface;
    std::vector<Vec3> vertices;
    std::vector<TriangleIndices> triangles;
    for (const auto& [a, b, c] : std::span(grid.triangles, grid.triangleCount)) {
        addLooseTriangle(grid.vertices[a], grid.vertices[b], grid.vertices[c], dice, vertices, triangles);
    }
    return Shape::meshOf(vertices, triangles);
}

Model placedAt(Model model, const Pose& frame) {
    model.gravity = rotate(frame.orientation, model.gravity);
    for (BodyInfo& info : model.info) {
        info.initialPose = frame * info.initialPose;
        info.initialVelocity = {rotate(frame.orientation, info.initialVelocity.linear),
                                rotate(frame.orientation, info.initialVelocity.angular)};
    }
    return model;
}

double gapBetween(const Model& model, std::span<const Pose> poses, BodyIndex a, BodyIndex b) {
    const Body &one = model.bodies[a], &other = model.bodies[b];
    return distanceBetween(one.shape, one.originPose(poses[a]), other.shape, other.originPose(poses[b]), 1e6)->gap;
}

}  // namespace jostle::test
