#include "tests/engine/collision/manifold_checks.h"

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>

#include "engine/collision/narrow_phase.h"
#include "engine/model/convex_hull.h"

namespace jostle::test {
namespace {

using enum ShapeType;

std::optional<Triangle> triangleOf(const Shape& shape) {
    if (shape.type != Hull || shape.hull().vertexCount != 3) return std::nullopt;
    const Vec3* p = shape.hull().vertices;
    return Triangle{{p[0], p[1], p[2]}};
}

Collider colliderOf(const Placed& body) { return makeCollider(body.shape, body.pose); }

Touch touchOf(const Placed& a, const ManifoldPoint& p) {
    return {toWorld(a.pose, p.onB - (p.distance - p.radiusA) * p.normal),
            toWorld(a.pose, p.onB - p.radiusB * p.normal),
            rotate(a.pose.orientation, p.normal),
            p.gap(),
            p.feature,
            p.radiusA,
            p.radiusB};
}

/// Collects the claims that do not hold.
class Faults {
public:
    void atMost(const char* what, double value, double limit) {
        if (!(value <= limit)) text_ << what << ": " << value << " is over " << limit << ". ";
    }
    [[nodiscard]] std::string text() const { return text_.str(); }

private:
    std::ostringstream text_;
};

/// Points are anchored on the cores, but for those on a giant, which share one normal.
double offSurface(const Placed& body, const Placed& other, const Vec3& point, const Vec3& outward) {
    const double asGiant =
        collision::dwarfs(body.shape, other.shape) ? std::abs(signedDistance(body, point)) : HUGE_VAL;
    return std::min(asGiant, std::abs(signedDistance(body, point - body.shape.radius * outward) + body.shape.radius));
}

bool isGeneral(const Placed& body) { return body.shape.type == Hull || body.shape.type == Cylinder; }

Quat quarterTurns(Dice& dice) {
    Quat turn;
    for (int axis = 0; axis < 3; ++axis) {
        turn = fromRotationVector(axisVector(axis, dice.below(4) * kQuarterTurn)) * turn;
    }
    return turn;
}

double onGrid(Dice& dice, int low, int high) { return 0.25 * (low + dice.below(high - low + 1)); }

Shape gridShape(Dice& dice, ShapeType type) {
    const Vec3 half{onGrid(dice, 1, 3), onGrid(dice, 1, 3), onGrid(dice, 0, 3)}, size = 2.0 * half + Vec3{0, 0, 0.5};
    if (type == Box) return Shape::box(size);
    if (type == Cylinder) return Shape::cylinder(half.x, size.z);
    if (type == Hull)
        return dice.below(2) == 0 ? hullOfBox(size)
                                  : prism(std::array{3, 4, 5, 6, 8, 20}[dice.below(6)], half.x, size.z);
    if (type == Mesh) return triangleShape({-half.x, -half.y, 0}, {half.x, -half.y, 0}, {half.z, half.y, 0});
    return Shape{{type, {0, 0, type == Capsule ? half.z : 0}, type == Plane ? 0 : half.x}};
}

}  // namespace

std::vector<Touch> touches(const Placed& a, const Placed& b, double margin, const Vec3& lean) {
    Manifold manifold;
    if (const auto triangle = triangleOf(a.shape)) {
        collideTriangle(*triangle, b.shape, relativePose(colliderOf(a), colliderOf(b)), margin, manifold);
    } else {
        collideInAnyOrder(colliderOf(a), colliderOf(b), margin, manifold, lean);
    }
    std::vector<Touch> out;
    for (const ManifoldPoint& p : std::span(manifold.points, manifold.count)) out.push_back(touchOf(a, p));
    return out;
}

Touch nearestTouch(const Placed& a, const Placed& b) {
    constexpr double kFar = 1e6;
    ManifoldPoint point{{}, {}, HUGE_VAL};
    if (const auto triangle = triangleOf(a.shape)) {
        nearestToTriangle(*triangle, b.shape, relativePose(colliderOf(a), colliderOf(b)), kFar, point);
    } else {
        nearestPoint(colliderOf(a), colliderOf(b), kFar, point);
    }
    return touchOf(a, point);
}

double mismatch(const std::vector<Touch>& these, const std::vector<Touch>& those) {
    double worst = these.size() == those.size() ? 0 : HUGE_VAL;
    for (const Touch& p : these) {
        double least = HUGE_VAL;
        for (const Touch& q : those) least = std::min(least, norm(p.onA - q.onA) + norm(p.onB - q.onB));
        worst = std::max(worst, least);
    }
    return worst;
}

std::string faultOf(const Placed& a, const Placed& b, double margin) {
    Faults faults;
    const bool giant = collision::dwarfs(a.shape, b.shape) || collision::dwarfs(b.shape, a.shape);
    const bool general = isGeneral(a) || isGeneral(b) || giant, boxes = a.shape.type == Box && b.shape.type == Box;
    const Touch nearest = nearestTouch(a, b);
    // The reference can miss a narrow peak round a cylinder. A gap along any axis is a proof that it did.
    const double truth =
        std::max(signedDistance(a, b), a.shape.type == Plane ? -HUGE_VAL : gapAlong(a, b, nearest.normal));
    const double tolerance = kExact + (general || boxes ? kAxisPreference : 0);
    const double onSurface = general ? kAxisPreference : 2 * kFlush;
    const double nearestTolerance = boxes && truth > 0 ? tolerance : kExact;
    faults.atMost("nearest point too far", nearest.gap - truth, nearestTolerance);
    faults.atMost("nearest point too deep", truth - nearest.gap, nearestTolerance);
    if (general) {
        faults.atMost("nearest point off A", offSurface(a, b, nearest.onA, nearest.normal), onSurface);
        faults.atMost("nearest point off B", offSurface(b, a, nearest.onB, -nearest.normal), onSurface);
    }

    const std::vector<Touch> points = touches(a, b, margin);
    if (points.empty()) {
        faults.atMost("no points, within the margin by", margin - truth, tolerance);
        return faults.text();
    }
    const double lever =
        collision::kSameNormal * 2 * norm(b.shape.halfExtents) * static_cast<int>(b.shape.type == Capsule);
    double bestWayOut = -HUGE_VAL;
    for (const Touch& p : points) {
        faults.atMost("normal's length", std::abs(norm(p.normal) - 1), 1e-9);
        faults.atMost("point beyond the margin", p.gap - margin, kExact);
        faults.atMost("point too deep", truth - p.gap, tolerance);
        faults.atMost("point off A", offSurface(a, b, p.onA, p.normal), onSurface);
        faults.atMost("point off B", offSurface(b, a, p.onB, -p.normal), onSurface);
        faults.atMost("points of one name", static_cast<double>(std::ranges::count(points, p.feature, &Touch::feature)),
                      1);
        faults.atMost("name too long", p.feature >> kFeatureBits, 0);
        if (p.gap <= truth + tolerance) bestWayOut = std::max(bestWayOut, gapAlong(a, b, p.normal));
    }
    faults.atMost("deepest point missing", std::ranges::min(points, {}, &Touch::gap).gap - truth, tolerance);
    // No way out is shorter than along the normal of a deepest point.
    if (truth < -tolerance) faults.atMost("longer way out", truth - bestWayOut, tolerance + lever);
    return faults.text();
}

Placed moved(const Placed& body, const Pose& by) { return {body.shape, by * body.pose}; }

std::vector<TypePair> everyPairOfTypes() {
    std::vector<TypePair> pairs;
    for (const ShapeType a : {Plane, Mesh, Hull, Cylinder, Box, Capsule, Sphere}) {
        for (const ShapeType b : {Hull, Cylinder, Box, Capsule, Sphere}) {
            if (a <= b) pairs.emplace_back(a, b);
        }
    }
    return pairs;
}

void bringToGap(Dice& dice, const Placed& a, Placed& b, double gap) {
    const Vec3 direction = a.shape.type == Plane ? rotate(a.pose.orientation, {0, 0, 1}) : dice.direction();
    Vec3 near = b.pose.position, far = near + (2 * (boundingRadius(a.shape) + boundingRadius(b.shape)) + 1) * direction;
    for (int i = 0; i < 36; ++i) {
        b.pose.position = 0.5 * (near + far);
        (touches(a, b, gap).empty() ? far : near) = b.pose.position;
    }
}

std::pair<Placed, Placed> nearPair(Dice& dice, TypePair types, double least, double most) {
    const auto triangle = [&] {
        const Vec3 half = dice.shape(Box, least, most).halfExtents;
        return triangleShape({-half.x, -half.y, 0}, {half.x, -half.y, 0}, {dice.between(-2, 2) * half.x, half.y, 0});
    };
    const Placed a{types.first == Mesh ? triangle() : dice.shape(types.first, least, most),
                   {dice.inCube(1), dice.orientation()}};
    const Vec3 spread = a.shape.type == Hull ? Vec3{least, least, least} : a.shape.halfExtents;
    const Vec3 inside = scaled(dice.inCube(1), spread) + dice.inCube(a.shape.radius / 2);
    Placed b{dice.shape(types.second, least, most), {toWorld(a.pose, inside), dice.orientation()}};
    const double size = dice.logBetween(1e-7, 0.3);
    if (dice.below(5) > 0) bringToGap(dice, a, b, dice.below(2) == 0 ? size : -size);
    return {a, b};
}

std::pair<Placed, Placed> gridPair(Dice& dice, TypePair types) {
    const Placed a{gridShape(dice, types.first), {}};
    const int range = dice.below(6);
    const auto place = [&] { return onGrid(dice, -range, range); };
    Placed b{gridShape(dice, types.second), {{place(), place(), place()}, quarterTurns(dice)}};
    if (dice.below(4) == 0) {
        b.pose.orientation = fromRotationVector({0, 0, dice.below(8) * kQuarterTurn / 4}) * b.pose.orientation;
    }
    if (dice.below(3) > 0) {
        b.pose.position += dice.inCube(dice.logBetween(1e-13, 1e-3));
        b.pose.orientation = fromRotationVector(dice.inCube(dice.logBetween(1e-13, 1e-2))) * b.pose.orientation;
    }
    const Pose frame = dice.below(2) == 0 ? Pose{} : Pose{dice.inCube(1), dice.orientation()};
    return {moved(a, frame), moved(b, frame)};
}

Shape hullOfBox(const Vec3& size) {
    std::vector<Vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = scaled(size, {(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
    return Shape::hullOf(corners);
}

Shape prism(int sides, double radius, double length) {
    std::vector<Vec3> corners;
    for (int i = 0; i < sides; ++i) {
        const double angle = 4 * kQuarterTurn * i / sides, x = radius * std::cos(angle), y = radius * std::sin(angle);
        corners.insert(corners.end(), {{x, y, -length / 2}, {x, y, length / 2}});
    }
    return Shape::hullOf(corners);
}

}  // namespace jostle::test
