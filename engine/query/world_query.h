#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/model/model.h"
#include "engine/query/ray.h"

namespace jostle {

/// Which bodies a query sees.
struct QueryFilter {
    std::uint32_t mask = ~0U;  ///< Those in one of these groups. With every bit set, also those in no group.
    std::function<bool(BodyIndex)> accepts{};  ///< If given, only those for which it holds.
};

struct RayHit {
    BodyIndex body = 0;
    double distance = 0;  ///< [m]
    Vec3 point, normal;   ///< World frame. The normal points out of the body.
};

struct OverlapHit {
    BodyIndex body = 0;
    double depth = 0;  ///< [m]
    Vec3 normal;       ///< Out of the body: the way in which to move the query's shape by `depth` to part them.
    Vec3 point;        ///< The deepest one, half way between the surfaces.
};

/// Asks about one instant of a world: a running simulation between two steps, or a snapshot. Any number of threads may
/// query at once. A query throws std::invalid_argument if its ray, shape or pose makes no sense.
class WorldQuery {
public:
    /// Costs nothing. `poses` are those of the bodies' mass frames. Both arguments must outlive it, and stay unchanged.
    WorldQuery(const Model& model, std::span<const Pose> poses);

    /// Sorts the bodies into a tree, so that a query no longer looks at each. No answer changes.
    void accelerate();

    /// The nearest hit; see castRay() for one shape. The direction may have any length but 0.
    [[nodiscard]] std::optional<RayHit> castRay(const Ray& ray, double maxDistance = HUGE_VAL,
                                                const QueryFilter& filter = {}) const;

    /// The first hit on each body, the nearest first.
    [[nodiscard]] std::vector<RayHit> castRayThrough(const Ray& ray, double maxDistance = HUGE_VAL,
                                                     const QueryFilter& filter = {}) const;

    /// The bodies that a solid shape overlaps, by index.
    [[nodiscard]] std::vector<OverlapHit> overlaps(const ShapeView& shape, const Pose& pose,
                                                   const QueryFilter& filter = {}) const;

private:
    struct Index;

    template <class Meets, class Visit>
    void search(const QueryFilter& filter, const Meets& meets, const Visit& visit) const;
    template <class Take>
    void trace(const Ray& given, const double& maxDistance, const QueryFilter& filter, const Take& take) const;

    const Model* model_;
    std::span<const Pose> poses_;
    std::shared_ptr<const Index> index_;
};

}  // namespace jostle
