#include "engine/crowd/terrain.h"

#include <algorithm>

#include "engine/collision/shape_distance.h"
#include "engine/crowd/noise.h"
#include "engine/math/scalar.h"

namespace jostle::crowd {
namespace {

constexpr double kCell = 0.75, kBumpWidth = 2.25;  ///< [m]
constexpr double kMostCells = 256;                 ///< Along a side. A larger arena has wider cells and bumps.
constexpr int kSkirtCells = 2;
constexpr double kRimHeight = -0.02;  ///< [m]

/// Within +-1.
double bumps(std::uint64_t key, double x, double y) {
    return smoothlyThrough(y, [&](std::uint64_t row) {
        return smoothlyThrough(x, [&](std::uint64_t column) { return draw(keyOf(key, row), column); });
    });
}

}  // namespace

Terrain::Terrain(const FloorPlan& plan, int seed, double roughness) : pose{0.5 * (plan.low + plan.high), {}} {
    const Vec3 size = plan.high - plan.low;
    const double cell = std::max(kCell, std::max(size.x, size.y) / kMostCells), perCell = kCell / kBumpWidth;
    const auto pointsAlong = [&](double length) { return static_cast<int>(length / cell) + 3 + 2 * kSkirtCells; };
    const int columns = pointsAlong(size.x), rows = pointsAlong(size.y);

    std::vector<double> heights;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const double x = column * perCell, y = row * perCell;
            heights.push_back(4 * bumps(keyOf(seed, 1), x, y) + bumps(keyOf(seed, 2), 1.5 * x, 1.5 * y));
        }
    }
    const auto [lowest, highest] = std::ranges::minmax(heights);
    for (int i = 0; i < columns * rows; ++i) {
        const int column = i % columns, row = i / columns;
        const int inside = std::min({column, row, columns - 1 - column, rows - 1 - row, kSkirtCells});
        const double height = kLowestGround + roughness * (heights[i] - lowest) / (highest - lowest);
        heights[i] = kRimHeight + (height - kRimHeight) * inside / kSkirtCells;
    }
    shape = Shape::heightFieldOf(std::move(heights), columns, (columns - 1) * cell, (rows - 1) * cell);
}

std::optional<double> restingHeight(const ShapeView& ground, const Pose& pose, const Vec3& place, double radius) {
    const Vec3 offset = absolute(place - pose.position);
    if (offset.x > ground.halfExtents.x || offset.y > ground.halfExtents.y) return std::nullopt;
    // A ball that is lowered by its distance never enters, and on these slopes it is there in a few moves.
    constexpr double kTouching = 1e-7;
    const Shape ball = Shape::sphere(radius);
    Pose at{{place.x, place.y, pose.position.z + ground.center.z + ground.halfExtents.z + radius}, {}};
    double gap = 2 * (ground.halfExtents.z + radius);
    while (gap > kTouching) {
        const auto distance = distanceBetween(ground, pose, ball, at, 2 * gap);
        if (!distance) break;
        gap = distance->gap;
        at.position.z -= gap;
    }
    return at.position.z;
}

}  // namespace jostle::crowd
