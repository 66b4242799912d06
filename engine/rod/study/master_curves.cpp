#include "engine/rod/study/master_curves.h"

#include <algorithm>

#include "engine/rod/shape.h"
#include "engine/rod/statics.h"

namespace jostle::rod {
namespace {

constexpr Vec3 kDown{0, 0, -1};
constexpr int kCantileverElements = 20, kShootingSteps = 200, kNewtonSteps = 30, kAngleSteps = 400;

/// Of gamma^(1/3) / curl.
constexpr double kHeaviest = 0.7, kLightest = 0.1, kWeightStep = 0.02;
constexpr int kBisections = 7;

/// The elastica from its tip, where it has no moment, under a force along the axis and one across. Returns its angle,
/// and how far it has come across and along.
Vec3 shoot(double tipAngle, double along, double across) {
    using Point = std::array<double, 4>;
    const auto rate = [&](const Point& p) {
        const double sine = std::sin(p[0]), cosine = std::cos(p[0]);
        return Point{p[1], across * cosine - along * sine, sine, cosine};
    };
    const auto plus = [](Point p, double step, const Point& d) {
        for (int i = 0; i < 4; ++i) p[i] += step * d[i];
        return p;
    };
    const double h = 1.0 / kShootingSteps;
    Point p{tipAngle, 0, 0, 0};
    for (int i = 0; i < kShootingSteps; ++i) {
        const Point a = rate(p), b = rate(plus(p, h / 2, a)), c = rate(plus(p, h / 2, b)), d = rate(plus(p, h, c));
        p = plus(plus(plus(plus(p, h / 6, a), h / 3, b), h / 3, c), h / 6, d);
    }
    return {p[0], p[2], p[3]};
}

}  // namespace

Filament unitRod(double gamma, double curl, double poisson, Element element, int elements) {
    constexpr double kRadius = 1e-3;
    Filament rod{1, kRadius, kRadius, 1, 4 / (gamma * kRadius * kRadius), poisson, 0, element, elements, false, {}};
    rod.natural.assign(rod.knots(), {0, curl, 0});
    return rod;
}

Quat hangingClamp() { return fromRotationVector({0, kPi / 2, 0}); }

double cantileverAspect(double gamma) {
    Filament rod =
        unitRod(gamma, 0, 0.3, Element::Clothoid, kCantileverElements + static_cast<int>(3 * std::cbrt(gamma)));
    rod.planar = true;
    std::vector<Vec3> curvatures = rod.natural;
    settle(rod, {}, kDown, curvatures);
    std::vector<Arc> arcs;
    const Vec3 tip = layArcs(rod, {}, curvatures, arcs).position;
    return -tip.z / tip.x;
}

CurveValue stickSlipThreshold(double tipAngle) {
    constexpr double kBucklingLoad = 20.19, kChange = 1e-6;  // That of a column with one end pinned.
    double along = kBucklingLoad, across = -4.4 * tipAngle;
    across =
        std::abs(shoot(tipAngle, along, across).y) < std::abs(shoot(tipAngle, along, -across).y) ? across : -across;
    for (int i = 0; i < kNewtonSteps; ++i) {
        const Vec3 at = shoot(tipAngle, along, across);
        const Vec3 a = (shoot(tipAngle, along + kChange, across) - at) / kChange;
        const Vec3 b = (shoot(tipAngle, along, across + kChange) - at) / kChange;
        const double determinant = a.x * b.y - a.y * b.x, change = (at.x * b.y - at.y * b.x) / determinant;
        along -= change;
        across -= (a.x * at.y - a.y * at.x) / determinant;
        if (std::abs(change) < 1e-10) break;
    }
    return {1 - shoot(tipAngle, along, across).z, std::abs(across) / along};
}

// Under a support's unit force, half the squared curvature is the sine of the angle turned since there.
CurveValue threePointBend(double endAngle) {
    const double step = std::sqrt(endAngle) / kAngleSteps;
    double span = 0, deflection = 0;
    for (int i = 0; i < kAngleSteps; ++i) {
        const double root = (i + 0.5) * step, length = 2 * root * step / std::sqrt(2 * std::sin(root * root));
        span += 2 * length * std::cos(endAngle - root * root);
        deflection += length * std::sin(endAngle - root * root);
    }
    return {deflection / span, 2 * std::cos(endAngle) * span * span};
}

std::optional<UnstableRange> bendTwistRange(double curl, double poisson) {
    const int elements = std::max(32, static_cast<int>(4 * curl));
    std::vector<Vec3> shape(elements);
    // The planar shapes are followed from the heavy side, where they hang straight.
    const auto isStableAt = [&](double weight, std::vector<Vec3>& curvatures) {
        Filament rod = unitRod(std::pow(weight * curl, 3), curl, poisson, Element::Helix, elements);
        rod.planar = true;
        settle(rod, hangingClamp(), kDown, curvatures);
        rod.planar = false;
        return isStable(rod, hangingClamp(), kDown, curvatures);
    };
    std::vector<double> edges;
    for (int i = 0; i * kWeightStep < kHeaviest - kLightest && edges.size() < 2; ++i) {
        const std::vector<Vec3> heavier = shape;
        double low = kHeaviest - i * kWeightStep, high = low + kWeightStep;
        if (isStableAt(low, shape) == edges.empty()) continue;
        for (int halving = 0; halving < kBisections; ++halving) {
            std::vector<Vec3> trial = heavier;
            const double middle = (low + high) / 2;
            (isStableAt(middle, trial) == edges.empty() ? high : low) = middle;
        }
        edges.push_back((low + high) / 2);
    }
    if (edges.empty()) return std::nullopt;
    return UnstableRange{edges.size() == 2 ? edges[1] : kLightest, edges[0]};
}

}  // namespace jostle::rod
