#pragma once

#include <cstddef>
#include <span>

#include "engine/model/model.h"

namespace jostle::render {

/// Where the bodies have been in the last seconds. Copies share their points, and are cheap.
class Wakes {
public:
    /// Call it at the start, and after each step.
    void follow(const Model& /*model*/, double /*time*/, std::span<const Pose> /*poses*/) {}

    /// The memory that a copy keeps alive.
    [[nodiscard]] std::size_t bytes() const { return 0; }
};

}  // namespace jostle::render
