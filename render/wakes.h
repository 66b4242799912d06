#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "engine/model/model.h"

namespace jostle::render {

/// Where the bodies have been in the last seconds. Copies share their points, and are cheap.
/// The more bodies there are, the less often their places are noted.
class Wakes {
public:
    static constexpr double kLength = 3;  ///< [s]

    /// Call it at the start, and after each step.
    void follow(const Model& model, double time, std::span<const Pose> poses);

    /// Where a body's centre of mass was from `from` until before `to` [s], the earliest first.
    [[nodiscard]] std::vector<Vec3> path(BodyIndex body, double from, double to) const;

    /// The memory that a copy keeps alive.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Sample;
    std::vector<std::shared_ptr<const Sample>> samples_;
};

}  // namespace jostle::render
