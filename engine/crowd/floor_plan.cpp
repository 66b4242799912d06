#include "engine/crowd/floor_plan.h"

#include <algorithm>

#include "engine/crowd/door.h"
#include "engine/crowd/grid.h"
#include "engine/math/pose.h"

namespace jostle::crowd {
namespace {

using Kind = Obstacle::Kind;

constexpr double kHalfWall = 0.1;       ///< Of a wall's thickness [m].
constexpr double kPillarRadius = 0.35;  ///< [m]
constexpr double kFloorPerPillar = 70;  ///< [m^2]
constexpr double kLongestChord = 1.2;   ///< Of a curved wall, but for one that is nearly straight [m].
constexpr int kFewestChords = 16, kMostChords = 96;

constexpr double kStreamsDensity = 0.6, kCrossingDensity = 0.45, kCrushDensity = 4;  ///< [1/m^2]

Vec3 towards(double angle) { return rotate(fromRotationVector({0, 0, angle}), {1, 0, 0}); }

/// The factor on lengths that gives `count` people the room that 200 have.
double scaleFor(int count, double least) { return std::max(least, std::sqrt(count / 200.0)); }

void addWall(FloorPlan& plan, const Vec3& from, const Vec3& to) {
    plan.obstacles.push_back(
        {Kind::Wall, 0.5 * (from + to), {norm(to - from) / 2, kHalfWall, 0}, 0, normalized(to - from)});
}

void addPillar(FloorPlan& plan, const Vec3& center, double radius = kPillarRadius) {
    plan.obstacles.push_back({Kind::Pillar, center, {}, radius});
}

/// Round the plan's bounds.
void addOuterWalls(FloorPlan& plan) {
    const Vec3 half{kHalfWall, kHalfWall, 0}, low = plan.low - half, high = plan.high + half;
    for (const double x : {low.x, high.x}) addWall(plan, {x, low.y, 0}, {x, high.y, 0});
    for (const double y : {low.y, high.y}) addWall(plan, {low.x, y, 0}, {high.x, y, 0});
}

void addCurvedWall(FloorPlan& plan, const Vec3& center, double radius, double from, double to) {
    const double perTurn = std::clamp<double>(2 * kPi * radius / kLongestChord, kFewestChords, kMostChords);
    const int chords = 1 + static_cast<int>(perTurn * (to - from) / (2 * kPi));
    const double step = (to - from) / chords;
    const double toCorner = radius * (1 + square(step) / 12);  // The chords then hold as much floor as the arc.
    const auto corner = [&](int i) { return center + toCorner * towards(from + i * step); };
    for (int i = 0; i < chords; ++i) addWall(plan, corner(i), corner(i + 1));
}

Route roundRing(const Patch& ring, int sense) {
    return {ring.center.x, -ring.outer - kHalfWall, -ring.inner + kHalfWall, sense, ring.center};
}

/// A ring of this area whose mean radius is 1.4 times its width, if that leaves room to pass.
FloorPlan ringOf(double area, double leastWidth, double leastInner) {
    const double width = std::max(leastWidth, std::sqrt(area / (2 * kPi * 1.4)));
    const double inner = std::max(leastInner, area / (2 * kPi * width) - width / 2), outer = inner + width;
    FloorPlan plan{{-outer, -outer, 0}, {outer, outer, 0}};
    plan.patches = {{{}, {}, inner, outer}};
    plan.routes = {roundRing(plan.patches[0], 1)};
    plan.gauge = {{0, -inner - width / 2, 0}, std::max(width, 2.0)};
    addCurvedWall(plan, {}, outer + kHalfWall, 0, 2 * kPi);
    if (inner > 2) {
        addCurvedWall(plan, {}, inner - kHalfWall, 0, 2 * kPi);
    } else {
        addPillar(plan, {}, inner);
    }
    return plan;
}

FloorPlan streams(int count) {
    FloorPlan plan = ringOf(count / kStreamsDensity, 4.5, 2.5);
    plan.patches[0].share = 0.5;
    Patch ring = plan.patches[0];
    ring.group = 1;
    plan.patches.push_back(ring);
    plan.routes.push_back(roundRing(ring, -1));

    const int pillars = std::max(2, static_cast<int>(count / kStreamsDensity / kFloorPerPillar));
    for (int i = 0; i < pillars; ++i) {
        const double across = std::fmod(0.3 + 0.618 * i, 1.0), room = std::min(2.6, (ring.outer - ring.inner) / 2);
        const double radius = ring.inner + room + across * (ring.outer - ring.inner - 2 * room);
        addPillar(plan, radius * towards(2 * kPi * (i + 0.5) / pillars - kPi / 2));
    }
    return plan;
}

/// Two rings whose middle lines meet at right angles.
FloorPlan crossing(int count) {
    constexpr double kWidthShare = 0.42;
    const double radius = std::max(6.5, std::sqrt(count / 2.0 / kCrossingDensity / (2 * kPi * kWidthShare)));
    const double width = kWidthShare * radius, inner = radius - width / 2, outer = radius + width / 2;
    const double offset = radius * std::sqrt(0.5);
    FloorPlan plan{{-offset - outer, -outer, 0}, {offset + outer, outer, 0}};
    plan.gauge = {{0, -offset, 0}, width / 2};
    for (const int group : {0, 1}) {
        const Vec3 center{group == 0 ? -offset : offset, 0, 0};
        plan.patches.push_back({center, {}, inner, outer, 0.5, group});
        plan.routes.push_back(roundRing(plan.patches.back(), group == 0 ? 1 : -1));
        const double facing = group * kPi;  // Towards the other ring.
        for (const double wall : {inner - kHalfWall, outer + kHalfWall}) {
            const auto meets = [&](double other) {
                const double x = (square(wall) + square(2 * offset) - square(other)) / (4 * offset);
                return angleOf(x, std::sqrt(square(wall) - square(x)));
            };
            const double near = meets(inner - kHalfWall), far = meets(outer + kHalfWall);
            addCurvedWall(plan, center, wall, facing - near, facing + near);
            addCurvedWall(plan, center, wall, facing + far, facing + 2 * kPi - far);
        }
        for (const double turn : {-0.7, 0.7}) addPillar(plan, center + radius * towards(facing + kPi + turn));
    }
    return plan;
}

/// A hall with a door at its end. Beyond the door, a lane on each side leads back to the hall's open rear.
FloorPlan bottleneck(int count) {
    constexpr double kLane = 2.6, kPorch = 2, kTurn = 2.8;
    const double scale = scaleFor(count, 0.85), length = 10 * scale, side = 5 * scale;
    FloorPlan plan{{-length - kTurn, -side - kLane, 0}, {kPorch + kTurn, side + kLane, 0}};
    plan.hasDoor = true;
    plan.routes = {{0, -kWidestDoor / 2 - kHalfWall, kWidestDoor / 2 + kHalfWall}};
    plan.gauge = {{-2, 0, 0}, 1.8};
    const double inLane = 0.1 / scale;
    plan.patches = {{{-0.35 * length - kHalfWall, 0, 0}, {0.35 * length, side - kHalfWall, 0}, 0, 0, 1 - 2 * inLane}};
    addOuterWalls(plan);
    for (const double sign : {-1.0, 1.0}) {
        addWall(plan, {0, sign * (kWidestDoor / 2 + kLeafHalfThickness), 0}, {0, sign * side, 0});
        addWall(plan, {-length, sign * side, 0}, {kPorch, sign * side, 0});
        plan.patches.push_back({{(kPorch - length) / 2, sign * (side + (kLane + kHalfWall) / 2), 0},
                                {(length + kPorch) / 2, (kLane - kHalfWall) / 2, 0},
                                0,
                                0,
                                inLane});
        // They round off the turns, at which people would bunch.
        for (const double end : {-length, kPorch}) addPillar(plan, {end, sign * side, 0}, 0.45);
        addPillar(plan, {-0.66 * length, sign * 0.64 * side, 0});
    }
    plan.obstacles.push_back({Kind::Block, {-0.85 * length, 0, 0}, {0.4 * scale, 1.1 * scale, 0}});
    return plan;
}

/// A pen in front of a stage. The finish is too near the stage for anybody to cross it.
FloorPlan crush(int count) {
    constexpr double kStageFront = 0.13, kStageDepth = 2.5;
    const double side = std::max(2.0, std::sqrt(count / kCrushDensity / 2.8)), depth = 1.4 * side;
    FloorPlan plan{{-depth - 1.5, -side, 0}, {kStageFront + kStageDepth, side, 0}};
    plan.routes = {{0, -0.4 * side, 0.4 * side}};
    plan.patches = {{{kStageFront - depth / 2, 0, 0}, {depth / 2, side, 0}}};
    plan.gauge = {{-1.5, 0, 0}, 1.5};
    addOuterWalls(plan);
    plan.obstacles.push_back({Kind::Block, {kStageFront + kStageDepth / 2, 0, 0}, {kStageDepth / 2, side, 0}});
    for (const double sign : {-1.0, 1.0}) addPillar(plan, {-0.65 * depth, sign * 0.45 * side, 0}, 0.25);
    return plan;
}

FloorPlan layoutOf(const CrowdSettings& settings) {
    switch (settings.layout) {
        case CrowdLayout::Streams: return streams(settings.count);
        case CrowdLayout::Crossing: return crossing(settings.count);
        case CrowdLayout::Crush: return crush(settings.count);
        case CrowdLayout::Corridor: return ringOf(settings.count / settings.density, 1.6, 0.5);
        case CrowdLayout::Bottleneck: break;
    }
    return bottleneck(settings.count);
}

double weightedFloor(const FloorPlan& plan) {
    constexpr int kSamples = 50;  // To a radius.
    const double spacing = plan.gauge.radius / kSamples;
    double sum = 0;
    for (int i = -kSamples; i < kSamples; ++i) {
        for (int k = -kSamples; k < kSamples; ++k) {
            const Vec3 point = plan.gauge.center + spacing * Vec3{i + 0.5, k + 0.5, 0};
            const auto holds = [&](const Patch& patch) { return patch.contains(point); };
            if (std::ranges::any_of(plan.patches, holds)) sum += plan.gauge.weightAt(point);
        }
    }
    return sum * square(spacing);
}

}  // namespace

Obstacle::Nearest Obstacle::nearestTo(const Vec3& point) const {
    const Vec3 across = leftOf(axis), local{dot(point - center, axis), dot(point - center, across), 0};
    const Vec3 beyond = absolute(local) - half;
    Vec3 out{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), 0};
    double distance = norm(out);
    if (distance == 0) {
        distance = std::max(beyond.x, beyond.y);
        out = beyond.x > beyond.y ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    }
    return {distance - radius,
            normalized(std::copysign(out.x, local.x) * axis + std::copysign(out.y, local.y) * across)};
}

bool Patch::contains(const Vec3& point) const {
    const Vec3 offset = absolute(point - center);
    return outer > 0 ? norm(offset) >= inner && norm(offset) <= outer : offset.x <= half.x && offset.y <= half.y;
}

Vec3 Patch::at(double u, double v) const {
    if (outer == 0) return center + scaled(half, {2 * u - 1, 2 * v - 1, 0});
    return center + std::sqrt((1 - v) * square(inner) + v * square(outer)) * towards(2 * kPi * u);
}

int Route::crossing(const Vec3& from, const Vec3& to) const {
    if ((from.x < x) == (to.x < x) || to.y < low || to.y > high) return 0;
    return to.x > from.x ? sense : -sense;
}

double Gauge::weightAt(const Vec3& point) const {
    return std::max(0.0, 1 - squaredNorm(level(point) - center) / square(radius));
}

FloorPlan planOf(const CrowdSettings& settings) {
    FloorPlan plan = layoutOf(settings);
    plan.gauge.area = weightedFloor(plan);
    return plan;
}

}  // namespace jostle::crowd
