#pragma once

#include <vector>

#include "engine/crowd/floor_plan.h"
#include "engine/crowd/grid.h"

namespace jostle::crowd {

/// Of unit length, but shorter where two ways part, and zero where there is none, as outside the walls.
JOSTLE_INLINE Vec3f wayAt(const Grid& floor, const Vec3f* directions, const Vec3f& place) {
    const float firmness = 4;  // Beside a wall, some of the four cells have no direction.
    return limited(firmness * floor.interpolate(directions, place), 1.0F);
}

/// For each place on the floor, how near the obstacles are and which way each group's finish lies.
class Ways {
public:
    Ways(const FloorPlan& plan, double doorWidth);

    [[nodiscard]] const Grid& grid() const { return grid_; }

    /// By cell: the distance to the nearest obstacle, up to a metre [m].
    [[nodiscard]] const float* clearances() const { return clearances_.data(); }

    /// By cell; see wayAt().
    [[nodiscard]] const Vec3f* directions(int group) const { return directions_[group].data(); }

    [[nodiscard]] Vec3f directionAt(int group, const Vec3f& place) const {
        return wayAt(grid_, directions(group), place);
    }

private:
    void mark(const Obstacle& obstacle);

    Grid grid_;
    std::vector<float> clearances_;
    std::vector<std::vector<Vec3f>> directions_;
};

}  // namespace jostle::crowd
