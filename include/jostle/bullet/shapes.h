// Bullet's collision shapes as jostle's, for a recording.
#pragma once

#include <jostle/body.h>
#include <jostle/bullet/convert.h>

namespace jostle::v1::bullet_detail {

/// Turns z onto the shape's own axis.
inline btTransform uprightAlong(int axis) {
    return btTransform(shortestArcQuat({0, 0, 1}, btMatrix3x3::getIdentity()[axis]));
}

/// Round ones get the hull of their farthest points in a few hundred directions.
inline Shape hullOf(const btConvexShape& shape) {
    constexpr int kReach = 3;
    std::vector<Vec3> points;
    for (int x = -kReach; x <= kReach; ++x) {
        for (int y = -kReach; y <= kReach; ++y) {
            for (int z = -kReach; z <= kReach; ++z) {
                const btVector3 way = btVector3(btScalar(x), btScalar(y), btScalar(z));
                if (!way.isZero()) points.push_back(fromBullet(shape.localGetSupportingVertex(way.normalized())));
            }
        }
    }
    return Shape::hull(points);
}

inline Shape meshOf(const btConcaveShape& shape) {
    struct Collector : btTriangleCallback {
        std::vector<Vec3> vertices;
        std::vector<std::array<int, 3>> triangles;

        void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
            const int first = static_cast<int>(vertices.size());
            for (int i = 0; i < 3; ++i) vertices.push_back(fromBullet(corners[i]));
            triangles.push_back({first, first + 1, first + 2});
        }
    } collector;
    btVector3 low, high;
    shape.getAabb(btTransform::getIdentity(), low, high);
    shape.processAllTriangles(&collector, low, high);
    return Shape::mesh(collector.vertices, collector.triangles);
}

/// A shape, and where its frame is in that of Bullet's.
struct PlacedShape {
    Shape shape;
    btTransform place = btTransform::getIdentity();
    bool solid = true;
};

inline PlacedShape shapeOf(const btCollisionShape& shape) {
    switch (shape.getShapeType()) {
        case SPHERE_SHAPE_PROXYTYPE: return {Shape::sphere(static_cast<const btSphereShape&>(shape).getRadius())};
        case BOX_SHAPE_PROXYTYPE:
            return {Shape::box(fromBullet(2 * static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin()))};
        case CAPSULE_SHAPE_PROXYTYPE: {
            const auto& capsule = static_cast<const btCapsuleShape&>(shape);
            return {Shape::capsule(capsule.getRadius(), 2 * capsule.getHalfHeight()),
                    uprightAlong(capsule.getUpAxis())};
        }
        case CYLINDER_SHAPE_PROXYTYPE: {
            const auto& cylinder = static_cast<const btCylinderShape&>(shape);
            const int axis = cylinder.getUpAxis();
            return {Shape::cylinder(cylinder.getRadius(), 2 * cylinder.getHalfExtentsWithMargin()[axis]),
                    uprightAlong(axis)};
        }
        case STATIC_PLANE_PROXYTYPE: {
            const auto& plane = static_cast<const btStaticPlaneShape&>(shape);
            const btVector3& normal = plane.getPlaneNormal();
            return {Shape::plane(), btTransform(shortestArcQuat({0, 0, 1}, normal), plane.getPlaneConstant() * normal),
                    false};
        }
        case COMPOUND_SHAPE_PROXYTYPE: {
            const auto& compound = static_cast<const btCompoundShape&>(shape);
            std::vector<std::pair<Shape, Pose>> parts;
            for (int i = 0; i < compound.getNumChildShapes(); ++i) {
                const PlacedShape child = shapeOf(*compound.getChildShape(i));
                if (child.solid)
                    parts.emplace_back(child.shape, fromBullet(compound.getChildTransform(i) * child.place));
            }
            return {Shape::compound(parts)};
        }
        default: break;
    }
    if (shape.isConvex()) return {hullOf(static_cast<const btConvexShape&>(shape))};
    if (!shape.isConcave())
        throw Error(std::string("a Bullet shape of the kind ") + shape.getName() + " has no outline");
    return {meshOf(static_cast<const btConcaveShape&>(shape)), btTransform::getIdentity(), false};
}

}  // namespace jostle::v1::bullet_detail
