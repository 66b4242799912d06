#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/math/pose.h"

namespace jostle {

struct ConvexHull;
struct Compound;
struct CompoundPart;
struct HeightField;
struct TriangleMesh;

enum class ShapeType : std::uint8_t { Plane, Mesh, HeightField, Compound, Hull, Cylinder, Box, Capsule, Sphere };

/// A core grown by `radius`, as plain data that does not own its geometry. Lengths in metres.
struct ShapeView {
    ShapeType type = ShapeType::Sphere;

    /// The core's bounding box. It is the core itself for a box, a capsule (a segment along z) and a sphere (a point).
    /// A cylinder's is (r, r, half its length). A plane, the half-space z <= 0, has none.
    Vec3 halfExtents;
    double radius = 0;  ///< Of a sphere or a capsule; 0 for the others.
    Vec3 center{};      ///< Of the bounding box; 0 unless the shape has `geometry`.

    const void* geometry = nullptr;  ///< Read it through the function for the type.

    [[nodiscard]] JOSTLE_INLINE const ConvexHull& hull() const { return *static_cast<const ConvexHull*>(geometry); }
    [[nodiscard]] JOSTLE_INLINE const Compound& compound() const { return *static_cast<const Compound*>(geometry); }
    [[nodiscard]] JOSTLE_INLINE const HeightField& heightField() const {
        return *static_cast<const HeightField*>(geometry);
    }
    [[nodiscard]] JOSTLE_INLINE const TriangleMesh& mesh() const { return *static_cast<const TriangleMesh*>(geometry); }

    [[nodiscard]] JOSTLE_INLINE bool isConvexSolid() const { return type >= ShapeType::Hull; }

    /// Whether it encloses a volume, and so can have mass.
    [[nodiscard]] JOSTLE_INLINE bool isSolid() const { return type >= ShapeType::Compound; }
};

/// Three vertices, counter-clockwise as seen from outside.
using TriangleIndices = Vector3<int>;

/// A shape that keeps its geometry alive. Copies share it.
/// The functions that make geometry throw std::invalid_argument, with the cause, if it is degenerate.
struct Shape : ShapeView {
    std::shared_ptr<const void> owner{};

    static Shape plane() { return primitive(ShapeType::Plane, {}, 0); }
    static Shape sphere(double r) { return primitive(ShapeType::Sphere, {}, r); }
    static Shape box(const Vec3& size) { return primitive(ShapeType::Box, 0.5 * size, 0); }
    static Shape capsule(double r, double length) { return primitive(ShapeType::Capsule, {0, 0, length / 2}, r); }
    static Shape cylinder(double r, double length) { return primitive(ShapeType::Cylinder, {r, r, length / 2}, 0); }

    static Shape hullOf(std::span<const Vec3> points);

    /// The parts are solids. Those that are compounds themselves are taken apart.
    static Shape compoundOf(std::span<const CompoundPart> parts);

    /// `heights` holds rows of `columns` values. Columns run along +x and rows along +y, over `sizeX` by `sizeY`
    /// centred on the origin.
    static Shape heightFieldOf(std::vector<double> heights, int columns, double sizeX, double sizeY);

    static Shape meshOf(std::span<const Vec3> vertices, std::span<const TriangleIndices> triangles);

private:
    static Shape primitive(ShapeType type, const Vec3& half, double r) { return {{type, half, r, {}, nullptr}, {}}; }
};

struct CompoundPart {
    Shape shape;
    Pose pose;           ///< In the compound's frame.
    double density = 1;  ///< Relative to the other parts'.
};

/// Radius of a sphere about the shape's origin that holds it; 0 for a plane.
JOSTLE_INLINE double boundingRadius(const ShapeView& shape) {
    return norm(absolute(shape.center) + shape.halfExtents) + shape.radius;
}

}  // namespace jostle
