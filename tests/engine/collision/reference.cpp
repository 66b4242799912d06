#include "tests/engine/collision/reference.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/model/convex_hull.h"

namespace jostle::test {
namespace {

/// A core in the world frame: the hull of some corners, each of which is the middle of a ring if it is a cylinder.
struct Core {
    std::vector<Vec3> corners, normals;
    std::vector<std::pair<Vec3, Vec3>> edges;  ///< A start and a unit direction.
    Mat3 axes;
    double ring = 0;

    explicit Core(const Placed& body) : axes(toMatrix(body.pose.orientation)) {
        normals.assign(std::begin(axes.column), std::end(axes.column));
        const Vec3& half = body.shape.halfExtents;
        if (body.shape.type == ShapeType::Hull) {
            addHull(body.shape.hull(), body.pose);
        } else if (body.shape.type == ShapeType::Box) {
            for (int i = 0; i < 8; ++i) {
                const Vec3 signs{i % 2 == 0 ? -1.0 : 1.0, i / 2 % 2 == 0 ? -1.0 : 1.0, i < 4 ? -1.0 : 1.0};
                corners.push_back(toWorld(body.pose, scaled(signs, half)));
                for (int k = 0; k < 3; ++k) {
                    if (signs[k] < 0) edges.emplace_back(corners.back(), axes.column[k]);
                }
            }
        } else {
            corners = {toWorld(body.pose, {0, 0, -half.z}), toWorld(body.pose, {0, 0, half.z})};
            edges.emplace_back(corners[0], axes.column[2]);
            ring = half.x;
        }
    }

    void addHull(const ConvexHull& hull, const Pose& pose) {
        for (const Vec3& vertex : std::span(hull.vertices, hull.vertexCount)) corners.push_back(toWorld(pose, vertex));
        for (const ConvexHull::Face& face : std::span(hull.faces, hull.faceCount)) {
            normals.push_back(axes * face.normal);
            for (int i = 0; i < face.count; ++i) {
                const int from = hull.corners[face.first + i], to = hull.corners[face.first + (i + 1) % face.count];
                if (from < to)
                    edges.emplace_back(corners[from], axes * normalized(hull.vertices[to] - hull.vertices[from]));
            }
        }
    }

    [[nodiscard]] double top(const Vec3& axis) const {
        double most = -HUGE_VAL;
        for (const Vec3& corner : corners) most = std::max(most, dot(corner, axis));
        return ring > 0 ? most + ring * norm(cross(axes.column[2], axis)) : most;
    }
};

/// The largest value of a function of an angle: every peak among some samples is narrowed down by golden sections.
template <class Function>
double peakOverCircle(const Function& function) {
    constexpr int kSamples = 24;
    constexpr double kStep = 4 * kQuarterTurn / kSamples, kGolden = 0.3819660112501051;
    std::array<double, kSamples> values{};
    for (int i = 0; i < kSamples; ++i) values[i] = function(i * kStep);
    double best = -HUGE_VAL;
    for (int i = 0; i < kSamples; ++i) {
        if (values[i] < values[(i + 1) % kSamples] || values[i] < values[(i + kSamples - 1) % kSamples]) continue;
        double middle = i * kStep, near = middle - kStep, far = middle + kStep, peak = values[i];
        for (int round = 0; round < 48; ++round) {
            if (std::abs(far - middle) < std::abs(near - middle)) std::swap(near, far);
            const double angle = middle + kGolden * (far - middle), value = function(angle);
            (value > peak ? near : far) = value > peak ? std::exchange(middle, angle) : angle;
            peak = std::max(peak, value);
        }
        best = std::max(best, peak);
    }
    return best;
}

/// The signed distance of two convex sets is the widest gap between their shadows on any axis. This tries the axis of
/// every way in which they can touch.
class WidestGap {
public:
    WidestGap(const Placed& a, const Placed& b) : a_(a), b_(b) {
        for (const auto& [start, u] : a_.edges) {
            for (const auto& [otherStart, v] : b_.edges) tryAxis(cross(u, v));
        }
        for (const Vec3& p : a_.corners) {
            for (const Vec3& q : b_.corners) tryAxis(q - p);
        }
        tryFeatures(a_, b_);
        tryFeatures(b_, a_);
        if (a_.ring > 0 && b_.ring > 0) {  // Two rims.
            widest_ = std::max(widest_, peakOverCircle([&](double angle) {
                                   const Vec3 spoke =
                                       std::cos(angle) * a_.axes.column[0] + std::sin(angle) * a_.axes.column[1];
                                   return widestInPlane(spoke, a_.axes.column[2]);
                               }));
        }
    }

    [[nodiscard]] double value() const { return widest_; }

private:
    [[nodiscard]] double gap(const Vec3& axis) const { return -b_.top(-axis) - a_.top(axis); }

    [[nodiscard]] double widestInPlane(const Vec3& u, const Vec3& v) const {
        return peakOverCircle([&](double angle) { return gap(std::cos(angle) * u + std::sin(angle) * v); });
    }

    void tryAxis(const Vec3& axis) {
        if (norm(axis) > 0) widest_ = std::max({widest_, gap(normalized(axis)), gap(-normalized(axis))});
    }

    void tryFeatures(const Core& core, const Core& other) {
        for (const Vec3& normal : core.normals) tryAxis(normal);
        for (const auto& [start, along] : core.edges) {
            for (const Vec3& corner : other.corners) tryAxis(cross(along, cross(along, corner - start)));
            if (other.ring == 0) continue;
            const Vec3 u = normalized(cross(along, std::abs(along.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
            widest_ = std::max(widest_, widestInPlane(u, cross(along, u)));
        }
        if (core.ring == 0) return;
        for (const Vec3& middle : core.corners) {
            for (const Vec3& corner : other.corners) {
                const Vec3 spoke = cross(cross(core.axes.column[2], corner - middle), core.axes.column[2]);
                if (norm(spoke) > 0) tryAxis(corner - middle - core.ring * normalized(spoke));
            }
        }
    }

    Core a_, b_;
    double widest_ = -HUGE_VAL;
};

}  // namespace

Shape Dice::shape(ShapeType type, double least, double most) {
    const Vec3 size{logBetween(least, most), logBetween(least, most), logBetween(least, most)};
    if (type == ShapeType::Plane) return Shape::plane();
    if (type == ShapeType::Box) return Shape::box(size);
    if (type == ShapeType::Cylinder) return Shape::cylinder(size.x / 2, size.y);
    if (type == ShapeType::Hull) return hull(size, 4 + below(12));
    return type == ShapeType::Sphere ? Shape::sphere(size.x / 2)
                                     : Shape::capsule(size.x / 2, below(10) == 0 ? 0 : size.y);
}

Shape Dice::hull(const Vec3& size, int pointCount) {
    const Pose frame{scaled(inCube(0.2), size), below(2) == 0 ? Quat{} : orientation()};
    const bool prism = below(3) == 0;
    std::vector<Vec3> points;
    for (int i = 0; i < pointCount; ++i) {
        const Vec3 p = prism && i % 2 == 1 ? points.back() : direction();
        points.push_back(prism ? normalized(Vec3{p.x, p.y, 0}) + Vec3{0, 0, i % 2 == 0 ? -1.0 : 1.0} : p);
    }
    if (prism) points.insert(points.end(), {{0.1, 0.1, -1}, {0.1, 0.1, 1}});
    for (Vec3& p : points) p = toWorld(frame, 0.5 * scaled(p, size));
    return Shape::hullOf(points);
}

Shape triangleShape(const Vec3& a, const Vec3& b, const Vec3& c) {
    struct Stored {
        std::array<Vec3, 3> vertices;
        std::array<ConvexHull::Face, 2> faces;
        std::array<int, 6> corners{0, 1, 2, 0, 2, 1};
        ConvexHull hull;
    };
    const auto stored = std::make_shared<Stored>();
    const Vec3 normal = normalized(cross(b - a, c - a));
    stored->vertices = {a, b, c};
    stored->faces = {{{normal, dot(normal, a), 0, 3}, {-normal, -dot(normal, a), 3, 3}}};
    stored->hull = {3, 2, stored->vertices.data(), stored->faces.data(), stored->corners.data()};
    const double reach = std::max({norm(a), norm(b), norm(c)});
    return {{ShapeType::Hull, {reach, reach, reach}, 0, {}, &stored->hull}, stored};
}

double signedDistance(const Placed& body, const Vec3& point) {
    if (body.shape.type == ShapeType::Hull) return signedDistance(body, Placed{Shape::sphere(0), {point, {}}});
    const Vec3 local = toBody(body.pose, point);
    if (body.shape.type == ShapeType::Plane) return local.z;
    Vec3 d = absolute(local) - body.shape.halfExtents;
    if (body.shape.type == ShapeType::Cylinder)
        d = {std::hypot(local.x, local.y) - body.shape.halfExtents.x, -HUGE_VAL, d.z};
    const Vec3 outside{std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)};
    return norm(outside) + std::min(std::max({d.x, d.y, d.z}), 0.0) - body.shape.radius;
}

double gapAlong(const Placed& a, const Placed& b, const Vec3& axis) {
    return -Core(b).top(-axis) - Core(a).top(axis) - a.shape.radius - b.shape.radius;
}

double signedDistance(const Placed& a, const Placed& b) {
    if (a.shape.type == ShapeType::Plane) return gapAlong(a, b, rotate(a.pose.orientation, {0, 0, 1}));
    return WidestGap(a, b).value() - a.shape.radius - b.shape.radius;
}

BodyIndex add(Model& model, const Placed& body, double mass, const Vec3& velocity, int material) {
    return model.addBody({"", body.shape, mass, material, body.pose, {velocity, {}}, {}});
}

}  // namespace jostle::test
