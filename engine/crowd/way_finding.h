#pragma once

#include <vector>

#include "engine/crowd/floor_plan.h"
#include "engine/crowd/grid.h"

namespace jostle::crowd {

/// For each place on the floor, how near the obstacles are and which way each group's finish lies.
class Ways {
public:
    Ways(const FloorPlan& plan, double doorWidth);

    [[nodiscard]] const Grid& grid() const { return grid_; }

    /// By cell: the distance to the nearest obstacle, up to a metre [m].
    [[nodiscard]] const float* clearances() const { return clearances_.data(); }

    /// Of unit length, but shorter where two ways part, and zero where there is none, as outside the walls.
    [[nodiscard]] Vec3f directionAt(int group, const Vec3f& place) const {
        return limited(kFirmness * grid_.interpolate(directions_[group].data(), place), 1.0F);
    }

private:
    /// Beside a wall, some of the four cells have no direction.
    static constexpr float kFirmness = 4;

    void mark(const Obstacle& obstacle);

    Grid grid_;
    std::vector<float> clearances_;
    std::vector<std::vector<Vec3f>> directions_;
};

}  // namespace jostle::crowd
