#include "engine/rod/fit.h"

#include <algorithm>

#include "engine/base/require.h"
#include "engine/math/contact_frame.h"
#include "engine/math/scalar.h"
#include "engine/rod/chain.h"

namespace jostle::rod {
namespace {

constexpr int kRounds = 4, kStepsPerRound = 25, kFootSteps = 4;
constexpr double kMostTurn = 0.3;  ///< Of any section in one step [rad].

constexpr double kFirstSmoothing = 1, kLeastSmoothing = 0.1;  ///< See improve().

/// The points, each with its place along the rod.
struct Polyline {
    std::vector<Vec3> points;
    std::vector<double> places;

    [[nodiscard]] Vec3 at(double place) const {
        const auto after = std::upper_bound(places.begin() + 1, places.end() - 1, place) - places.begin();
        const double width = places[after] - places[after - 1];
        const double share = width > 0 ? std::clamp((place - places[after - 1]) / width, 0.0, 1.0) : 1;
        return points[after - 1] + share * (points[after] - points[after - 1]);
    }
};

/// Without the points that are nearer than `least` to the one before, as a shaky hand's zigzag has no length to give.
Polyline thinned(std::span<const Vec3> points, double least) {
    Polyline line{{points.front()}, {0}};
    for (const Vec3& point : points) {
        const double step = norm(point - line.points.back());
        if (step > least || (step > 0 && &point == &points.back())) {
            line.points.push_back(point);
            line.places.push_back(line.places.back() + step);
        }
    }
    return line;
}

Vec3 tangentOf(const Polyline& line, double place, double width) {
    const Vec3 chord = line.at(place + width) - line.at(place - width);
    return normalized(chord != Vec3{} ? chord : line.points[1] - line.points[0]);
}

/// Its y axis is the normal of the plane that the curve keeps nearest to.
Quat firstOrientation(const Polyline& line, const Vec3& tangent) {
    Vec3 normal;
    for (const Vec3& point : line.points) {
        const Vec3 across = cross(tangent, point - line.points[0]);
        normal += dot(across, normal) < 0 ? -across : across;
    }
    const Vec3 level = cross(Vec3{0, 0, 1}, tangent);
    if (norm(normal) < 1e-9 * line.places.back()) normal = norm(level) > 1e-6 ? level : contactFrame(tangent).column[1];
    normal = normalized(normal - dot(normal, tangent) * tangent);
    return toQuat({{tangent, normal, cross(tangent, normal)}});
}

/// Each element turns, without twist, to the curve's tangent at its end.
void march(const Filament& filament, const Polyline& line, Fit& fit) {
    const double length = filament.elementLength();
    fit.clamp = {line.points[0], firstOrientation(line, tangentOf(line, 0, length / 3))};
    Quat frame = fit.clamp.orientation;
    std::vector<Vec3>& curvatures = fit.curvatures;
    for (int i = 0; i < filament.elements; ++i) {
        Vec3 to = rotate(conjugate(frame), tangentOf(line, (i + 1) * length, length / 3));
        if (filament.planar) to.y = 0;
        const double sine = std::sqrt(square(to.y) + square(to.z));
        const Vec3 turn = sine > 0 ? angleOf(to.x, sine) / sine * Vec3{0, -to.z, to.y} : Vec3{};
        curvatures.push_back(turn / length);
        frame = frame * fromRotationVector(turn);
    }
    if (!filament.isClothoid()) return;
    curvatures.push_back(curvatures.back());
    for (int k = filament.elements - 1; k > 0; --k) curvatures[k] = 0.5 * (curvatures[k] + curvatures[k - 1]);
}

/// Writes each mass point's pull towards its place on the line, and returns the sum of squares.
double misfitOf(const Filament& filament, const Polyline& line, const Shape& shape, std::vector<Vec3>& forces) {
    const auto gauss = gaussPointsOf(filament);
    double sum = 0;
    forces.clear();
    for (int i = 0; i < filament.elements; ++i) {
        for (std::size_t j = 0; j < gauss.size(); ++j) {
            const Vec3 target = line.at((i + gauss[j].place) * filament.elementLength());
            const Vec3 offset = target - shape.points[forces.size()].section.position;
            sum += dot(offset, forces.emplace_back(shape.masses[j] * offset));
        }
    }
    return sum;
}

/// One step of Levenberg and Marquardt, in which the clamp may turn. The mass matrix is that of the normal equations.
/// The step leaves alone what wiggles on `smoothing` of an element's length, which it adapts.
void improve(const Filament& filament, const Polyline& line, double& smoothing, Fit& fit) {
    Shape shape;
    Chain chain;
    Rates rates;
    shape.place(filament, fit.clamp, fit.curvatures);
    const double elastic =
        filament.massPerLength() * square(square(smoothing * filament.elementLength())) / filament.stiffness().y;
    if (!chain.factor(filament, shape, {1, elastic})) return;
    std::vector<Vec3> forces;
    const double before = misfitOf(filament, line, shape, forces);
    std::vector<double> scaled(3 * fit.curvatures.size());
    const Vec3 torque = twistOf(chain.gather(shape, {forces}, scaled)).angular;
    Mat3 inertia;
    for (int k = 0; k < 3; ++k) {
        inertia.column[k] = twistOf(chain.atClamp()[3 + k]).angular +
                            elastic * filament.stiffness().y / filament.elementLength() * kIdentity.column[k];
    }
    const Vec3 turn = symmetricInverse(inertia) * torque;
    chain.spread(shape, scaled, {{}, turn}, rates);
    double most = kMostTurn;
    for (const Twist& node : rates.nodes) most = std::max(most, norm(node.angular));
    const double share = kMostTurn / most;
    Fit next = fit;
    next.clamp.orientation = normalized(fromRotationVector(share * turn) * fit.clamp.orientation);
    for (std::size_t k = 0; k < fit.curvatures.size(); ++k) next.curvatures[k] += share * rates.knots[k];
    shape.place(filament, next.clamp, next.curvatures);
    const bool better = misfitOf(filament, line, shape, forces) < before;
    smoothing = std::max(kLeastSmoothing, smoothing * (better ? 0.75 : 1.6));
    if (better) fit = std::move(next);
}

/// Moves each point's place to the nearest on the rod, which may be beyond its tip. Returns the largest distance.
double findFeet(const Filament& filament, const Fit& fit, Polyline& line) {
    std::vector<Arc> arcs;
    layArcs(filament, fit.clamp, fit.curvatures, arcs);
    const double reach = filament.elementLength() / 4;
    double farthest = 0;
    for (std::size_t i = 1; i < line.points.size(); ++i) {
        double& place = line.places[i];
        Vec3 offset;
        for (int step = 0; step <= kFootSteps; ++step) {
            const Site site = siteAt(filament, place);
            const CurvePoint foot = arcs[site.element].pointAt(site.s);
            offset = line.points[i] - foot.position;
            if (step < kFootSteps) place += std::clamp(dot(offset, foot.tangent), -reach, reach);
        }
        place = std::max(place, line.places[i - 1]);
        farthest = std::max(farthest, norm(offset));
    }
    return farthest;
}

}  // namespace

Fit fitCurve(const Filament& filament, std::span<const Vec3> points) {
    require(points.size() >= 2, "a curve needs at least two points");
    const double whole = thinned(points, 0).places.back();
    require(whole > 0 && std::isfinite(whole), "a curve's points must be finite, and not all at one place");
    Polyline line = thinned(points, whole / (8.0 * filament.elements));
    if (line.points.size() < 2) line = thinned(points, 0);

    Filament rod{line.places.back(), 1, 1, 1, 1, 0, 0, filament.element, filament.elements, filament.planar, {}};
    Fit fit;
    march(rod, line, fit);
    for (int round = 0; round < kRounds; ++round) {
        rod.length = std::max(line.places.back(), rod.length / 2);
        double smoothing = kFirstSmoothing;
        for (int step = 0; step < kStepsPerRound; ++step) improve(rod, line, smoothing, fit);
        fit.error = findFeet(rod, fit, line);
    }
    fit.length = rod.length;
    return fit;
}

}  // namespace jostle::rod
