// Each layout as seen from above. All but the crush are closed circuits, so the flow goes on with nobody put back.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/crowd/crowd_settings.h"
#include "engine/math/vector.h"

namespace jostle::crowd {

inline constexpr double kLargestRadius = 0.245;  ///< Of a person [m].

/// A rectangle grown by `radius`.
struct Obstacle {
    enum class Kind : std::uint8_t { Wall, Pillar, Block, Foreign };  ///< A foreign one is a body of the scene's own.

    Kind kind = Kind::Wall;
    Vec3 center;
    Vec3 half{};  ///< Along `axis`, and across it [m].
    double radius = 0;
    Vec3 axis{1, 0, 0};

    bool operator==(const Obstacle&) const = default;

    [[nodiscard]] double reach() const { return norm(half) + radius; }

    struct Nearest {
        double distance;  ///< Negative inside [m].
        Vec3 away;
    };
    [[nodiscard]] Nearest nearestTo(const Vec3& point) const;
};

/// A piece of floor on which people start: a rectangle, or a ring if it has an outer radius.
struct Patch {
    Vec3 center, half{};
    double inner = 0, outer = 0;
    double share = 1;  ///< Of all the people.
    int group = 0;

    [[nodiscard]] bool contains(const Vec3& point) const;

    /// Maps the unit square onto it, with equal areas to equal areas.
    [[nodiscard]] Vec3 at(double u, double v) const;
};

/// A group walks to its finish, which is a line along y, and then round the circuit to it again.
struct Route {
    double x = 0, low = 0, high = 0;
    int sense = 1;  ///< In which the finish is crossed: towards +x or -x.

    /// A way round this point counts by its angle, so that people use a ring's whole width, and not its inner edge.
    std::optional<Vec3> hub{};

    /// 1 or -1 for a move across the finish, forwards or backwards, and otherwise 0.
    [[nodiscard]] int crossing(const Vec3& from, const Vec3& to) const;
};

/// Where the density is measured.
struct Gauge {
    Vec3 center;
    double radius = 1;
    double area = 1;  ///< The integral of the weight over the floor [m^2].

    [[nodiscard]] double weightAt(const Vec3& point) const;
};

struct FloorPlan {
    Vec3 low, high;  ///< The walls' bounds, which hold the origin.
    std::vector<Obstacle> obstacles{};
    std::vector<Patch> patches{};
    std::vector<Route> routes{};  ///< By group.
    Gauge gauge{};
    bool hasDoor = false;  ///< At the origin; see door.h.
};

FloorPlan planOf(const CrowdSettings& settings);

}  // namespace jostle::crowd
