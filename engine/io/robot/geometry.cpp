#include "engine/io/robot/geometry.h"

#include <stdexcept>

#include "engine/collision/support.h"
#include "engine/model/composite.h"

namespace jostle::robot {

std::optional<Shape> solidHullOf(std::span<const Vec3> points) {
    try {
        return Shape::hullOf(points);
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

Shape thickHullOf(std::span<const Vec3> points) {
    if (auto hull = solidHullOf(points)) return *std::move(hull);
    std::vector<Vec3> thick;
    for (const Vec3& point : points) {
        for (const Vec3& axis : kIdentity.column) {
            thick.insert(thick.end(), {point + kLeastThickness / 2 * axis, point - kLeastThickness / 2 * axis});
        }
    }
    return Shape::hullOf(thick);
}

Bounds boundsOf(const ShapeView& shape, const Pose& pose) {
    if (shape.type == ShapeType::Compound) {
        const std::span parts(shape.compound().parts, shape.compound().partCount);
        Bounds all = boundsOf(parts[0].shape, pose * parts[0].pose);
        for (const CompoundPart& part : parts) all = merged(all, boundsOf(part.shape, pose * part.pose));
        return all;
    }
    Bounds bounds{pose.position, pose.position};
    for (int i = 0; i < 3; ++i) {
        const Vec3 axis = rotate(conjugate(pose.orientation), kIdentity.column[i]);
        bounds.low[i] -= extentAlong(shape, -axis);
        bounds.high[i] += extentAlong(shape, axis);
    }
    return bounds;
}

Quat turnZOnto(const Vec3& direction) {
    if (direction.z < -1 + 1e-12) return {0, {1, 0, 0}};
    return normalized(Quat{1 + direction.z, cross({0, 0, 1}, direction)});
}

Mat3 diagonalMatrix(const Vec3& entries) { return {{{entries.x, 0, 0}, {0, entries.y, 0}, {0, 0, entries.z}}}; }

Mass moved(const Mass& mass, const Pose& pose) {
    const Mat3 turn = toMatrix(pose.orientation);
    Mass result{mass.mass, toWorld(pose, mass.center)};
    for (int i = 0; i < 3; ++i) {
        result.inertia.column[i] = turn * (mass.inertia * turn.transposedTimes(kIdentity.column[i]));
    }
    return result;
}

Mass combined(const Mass& a, const Mass& b) {
    const double mass = a.mass + b.mass, share = mass > 0 ? b.mass / mass : 1;
    const Vec3 apart = b.center - a.center;
    Mass sum{mass, a.mass == 0 ? b.center : a.center + share * apart};
    for (int i = 0; i < 3; ++i) {
        const Vec3 spread = squaredNorm(apart) * kIdentity.column[i] - apart[i] * apart;
        sum.inertia.column[i] = a.inertia.column[i] + b.inertia.column[i] + a.mass * share * spread;
    }
    return sum;
}

}  // namespace jostle::robot
