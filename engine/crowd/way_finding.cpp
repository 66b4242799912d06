#include "engine/crowd/way_finding.h"

#include <algorithm>
#include <array>
#include <functional>
#include <queue>

#include "engine/crowd/door.h"

namespace jostle::crowd {
namespace {

constexpr double kCell = 0.25;      ///< [m]
constexpr double kMostCells = 640;  ///< Along a side. A larger arena has wider cells.
constexpr float kFarClear = 1;      ///< [m]

/// A way that is nearer than this to an obstacle [m] counts for longer, by up to this share.
constexpr double kShyDistance = 0.45, kShyness = 1;

/// In a ring, so much of a way's radial part is left out, or the least gain would draw everybody into one file.
constexpr double kSlightDetour = 0.2;

/// Solves |grad T| = cost for the distance T to a route's finish, by fast marching (Sethian 1996). The finish is a cut
/// in the grid, so those who have crossed it have the whole circuit before them.
class March {
public:
    March(const Grid& grid, const float* clearances, const Route& route)
        : grid_(grid), clearances_(clearances), route_(route), distances_(grid.size(), HUGE_VAL) {}

    std::vector<Vec3f> directions() {
        std::vector<Vec3f> directions(grid_.size());
        const int before = grid_.columnOf(static_cast<float>(route_.x - route_.sense * grid_.cell / 2.0));
        for (int row = 0; row < grid_.rows; ++row) {
            const int cell = row * grid_.columns + before;
            if (isFree(cell) && crosses(cell, cell + route_.sense)) {
                front_.push({costOf(cell), cell, {static_cast<float>(route_.sense), 0, 0}});
            }
        }
        while (!front_.empty()) {
            const Arrival nearest = front_.top();
            front_.pop();
            if (distances_[nearest.cell] < HUGE_VAL) continue;
            distances_[nearest.cell] = nearest.distance;
            directions[nearest.cell] = nearest.direction;
            for (const int step : {-1, 1, -grid_.columns, grid_.columns}) {
                const int next = nearest.cell + step;
                if (isFree(next) && distances_[next] == HUGE_VAL && leads(next, nearest.cell)) reach(next);
            }
        }
        return directions;
    }

private:
    struct Arrival {
        double distance;
        int cell;
        Vec3f direction;

        bool operator>(const Arrival& other) const {
            return std::pair(distance, cell) > std::pair(other.distance, other.cell);
        }
    };

    [[nodiscard]] Vec3 centerOf(int cell) const {
        return cast<double>(grid_.centerOf(cell % grid_.columns, cell / grid_.columns));
    }

    /// No wall can stand between two free cells, however thin it is.
    [[nodiscard]] bool isFree(int cell) const {
        const int column = cell % grid_.columns, row = cell / grid_.columns;
        return column > 0 && row > 0 && column + 1 < grid_.columns && row + 1 < grid_.rows &&
               clearances_[cell] > std::min(0.5F * grid_.cell, 0.9F * kFarClear);
    }

    [[nodiscard]] bool crosses(int from, int to) const { return route_.crossing(centerOf(from), centerOf(to)) != 0; }

    /// A way may leave a place that is too tight for the largest person, but not enter one.
    [[nodiscard]] bool leads(int from, int to) const {
        return !crosses(from, to) && (clearances_[to] >= kLargestRadius || clearances_[from] < kLargestRadius);
    }

    [[nodiscard]] double costOf(int cell) const {
        const double cost = 1 + kShyness * square(std::max(0.0, 1 - clearances_[cell] / kShyDistance));
        return route_.hub ? cost / std::max(kCell, norm(centerOf(cell) - *route_.hub)) : cost;
    }

    /// The nearer of the two neighbours along an axis: its distance, and the sign of its side.
    [[nodiscard]] std::pair<double, double> upwind(int cell, int step) const {
        const auto at = [&](int next) { return leads(cell, next) ? distances_[next] : HUGE_VAL; };
        return std::min(std::pair(at(cell - step), -1.0), std::pair(at(cell + step), 1.0));
    }

    void reach(int cell) {
        const auto [x, signX] = upwind(cell, 1);
        const auto [y, signY] = upwind(cell, grid_.columns);
        const double cost = costOf(cell);
        const double distance =
            std::abs(x - y) < cost ? (x + y + std::sqrt(2 * square(cost) - square(x - y))) / 2 : std::min(x, y) + cost;
        const Vec3 fall{signX * std::max(0.0, distance - x), signY * std::max(0.0, distance - y), 0};
        front_.push({distance, cell, cast<float>(straightened(cell, normalized(fall)))});
    }

    [[nodiscard]] Vec3 straightened(int cell, const Vec3& direction) const {
        if (!route_.hub || clearances_[cell] < kShyDistance) return direction;
        const Vec3 outwards = normalized(centerOf(cell) - *route_.hub);
        return normalized(direction - std::clamp(dot(direction, outwards), -kSlightDetour, kSlightDetour) * outwards);
    }

    const Grid& grid_;
    const float* clearances_;
    const Route& route_;
    std::vector<double> distances_;  ///< Of the cells that are done.
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front_;
};

}  // namespace

Ways::Ways(const FloorPlan& plan, double doorWidth) {
    const Vec3 size = plan.high - plan.low;
    const double cell = std::max(kCell, std::max(size.x, size.y) / kMostCells);
    const Vec3 border{2 * cell, 2 * cell, 0};
    grid_ = Grid::over(plan.low - border, plan.high + border, cell);
    clearances_.assign(grid_.size(), kFarClear);
    for (const Obstacle& obstacle : plan.obstacles) mark(obstacle);
    if (plan.hasDoor) {
        for (const double sign : {-1.0, 1.0}) mark(leafAt(sign, doorWidth));
    }
    for (const Route& route : plan.routes) directions_.push_back(March(grid_, clearances(), route).directions());
}

void Ways::mark(const Obstacle& obstacle) {
    const float reach = static_cast<float>(obstacle.reach()) + kFarClear;
    grid_.forRunsNear(cast<float>(obstacle.center), reach, [&](int first, int last) {
        for (int cell = first; cell <= last; ++cell) {
            const Vec3 center = cast<double>(grid_.centerOf(cell % grid_.columns, cell / grid_.columns));
            clearances_[cell] = std::min(clearances_[cell], static_cast<float>(obstacle.nearestTo(center).distance));
        }
    });
}

}  // namespace jostle::crowd
