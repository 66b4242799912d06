#include "engine/model/mass_properties.h"

#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"

namespace jostle {
namespace {

Mat3 diagonal(const Vec3& d) { return {{{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}}; }

/// Sums of mass and of its first and second moments. They are taken about a point within the shape, since one far
/// away would cost digits.
class Moments {
public:
    explicit Moments(const Vec3& origin) : origin_(origin) {}

    void addPoint(double mass, const Vec3& position) {
        const Vec3 arm = position - origin_;
        mass_ += mass;
        first_ += mass * arm;
        addSecond(mass, arm);
    }

    /// Spreads mass to both sides along `arm`, which changes only the second moment.
    void addSecond(double mass, const Vec3& arm) {
        for (int k = 0; k < 3; ++k) second_.column[k] += mass * (arm[k] * arm);
    }

    /// Adds an inertia tensor that is given in the frame `axes`.
    void addInertia(double mass, const Mat3& unitInertia, const Mat3& axes) {
        for (int k = 0; k < 3; ++k) {
            const Vec3 unit = axes.transposedTimes(kIdentity.column[k]);
            inertia_.column[k] += mass * (axes * (unitInertia * unit));
        }
    }

    [[nodiscard]] double mass() const { return mass_; }

    [[nodiscard]] MassProperties properties(double volume) const {
        const Vec3 shift = first_ / mass_;
        const auto spread = [&](int i, int j) { return second_.column[i][j] / mass_ - shift[i] * shift[j]; };
        Mat3 inertia;
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            inertia.column[i][i] = inertia_.column[i][i] / mass_ + spread(j, j) + spread(k, k);
            inertia.column[i][j] = inertia.column[j][i] = inertia_.column[i][j] / mass_ - spread(i, j);
        }
        return {volume, origin_ + shift, inertia};
    }

private:
    Vec3 origin_;
    double mass_ = 0;
    Vec3 first_;
    Mat3 second_{}, inertia_{};
};

/// A tube and two half balls, whose centres of mass lie 3r/8 beyond its ends. A sphere has no tube.
MassProperties ofCapsule(double r, double length) {
    const double tubeShare = length / (length + 4 * r / 3), capShare = 1 - tubeShare;
    const double across = tubeShare * (length * length / 12 + r * r / 4) +
                          capShare * (0.4 * r * r + length * length / 4 + 3 * length * r / 8);
    return {kPi * r * r * (length + 4 * r / 3),
            {},
            diagonal({across, across, tubeShare * r * r / 2 + capShare * (0.4 * r * r)})};
}

MassProperties ofCylinder(double r, double length) {
    const double across = length * length / 12 + r * r / 4;
    return {kPi * r * r * length, {}, diagonal({across, across, r * r / 2})};
}

MassProperties ofBox(const Vec3& half) {
    const Vec3 squares = scaled(half, half);
    return {8 * half.x * half.y * half.z,
            {},
            diagonal(Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y} / 3.0)};
}

/// Tetrahedra from one vertex to every face. About its middle, each spreads as a twentieth of its mass at each corner.
MassProperties ofHull(const ConvexHull& hull) {
    const Vec3& apex = hull.vertices[0];
    Moments moments(apex);
    for (const ConvexHull::Face& face : std::span(hull.faces, hull.faceCount)) {
        const auto corner = [&](int i) { return hull.vertices[hull.corners[face.first + i]]; };
        for (int i = 2; i < face.count; ++i) {
            const Vec3 a = corner(0) - apex, b = corner(i - 1) - apex, c = corner(i) - apex;
            const double volume = dot(a, cross(b - a, c - a)) / 6;
            const Vec3 middle = 0.25 * (a + b + c);
            moments.addPoint(volume, apex + middle);
            for (const Vec3& p : {Vec3{}, a, b, c}) moments.addSecond(volume / 20, p - middle);
        }
    }
    return moments.properties(moments.mass());
}

/// Where parts overlap, both count.
MassProperties ofCompound(const ShapeView& shape) {
    Moments moments(shape.center);
    double volume = 0;
    for (const CompoundPart& part : std::span(shape.compound().parts, shape.compound().partCount)) {
        const MassProperties own = massPropertiesOf(part.shape);
        const double mass = part.density * own.volume;
        volume += own.volume;
        moments.addPoint(mass, toWorld(part.pose, own.centerOfMass));
        moments.addInertia(mass, own.unitInertia, toMatrix(part.pose.orientation));
    }
    return moments.properties(volume);
}

}  // namespace

MassProperties massPropertiesOf(const ShapeView& shape) {
    const Vec3& half = shape.halfExtents;
    switch (shape.type) {
        case ShapeType::Sphere:
        case ShapeType::Capsule: return ofCapsule(shape.radius, 2 * half.z);
        case ShapeType::Box: return ofBox(half);
        case ShapeType::Cylinder: return ofCylinder(half.x, 2 * half.z);
        case ShapeType::Hull: return ofHull(shape.hull());
        case ShapeType::Compound: return ofCompound(shape);
        default: return {};
    }
}

}  // namespace jostle
