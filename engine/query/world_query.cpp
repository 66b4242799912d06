#include "engine/query/world_query.h"

#include <algorithm>
#include <tuple>

#include "engine/base/parallel.h"
#include "engine/collision/shape_distance.h"
#include "engine/model/checks.h"
#include "engine/query/ray_box.h"

namespace jostle {
namespace {

/// A height field is solid beneath its box.
bool isBounded(const ShapeView& shape) {
    return shape.type != ShapeType::Plane && shape.type != ShapeType::HeightField;
}

Bounds boundsAt(const ShapeView& shape, const Pose& origin) {
    return grown(boundsOfBox(toWorld(origin, shape.center), toMatrix(origin.orientation), shape.halfExtents),
                 shape.radius);
}

bool sees(const QueryFilter& filter, const Body& body, BodyIndex index) {
    return (filter.mask == ~0U || (filter.mask & body.filter.groups) != 0) &&
           (!filter.accepts || filter.accepts(index));
}

Ray checked(const Ray& ray, double maxDistance) {
    const double length = norm(ray.direction);
    require(isFinite(ray.origin) && std::isfinite(length), "the ray must be finite");
    require(length > 0, "the ray's direction has no length");
    require(maxDistance >= 0, "the ray's length cannot be negative");
    return {ray.origin, ray.direction / length};
}

bool nearer(const RayHit& a, const RayHit& b) { return std::tie(a.distance, a.body) < std::tie(b.distance, b.body); }

}  // namespace

struct WorldQuery::Index {
    std::vector<BodyIndex> bounded, unbounded;  ///< The tree's pieces are places in the former.
    PieceTreeStore store;
    PieceTree tree;
};

WorldQuery::WorldQuery(const Model& model, std::span<const Pose> poses) : model_(&model), poses_(poses) {
    require(poses.size() <= model.bodies.size(), "there are more poses than bodies");
}

void WorldQuery::accelerate() {
    auto index = std::make_shared<Index>();
    std::vector<Bounds> bounds;
    for (BodyIndex i = 0; i < sizeOf(poses_); ++i) {
        const Body& body = model_->bodies[i];
        (isBounded(body.shape) ? index->bounded : index->unbounded).push_back(i);
        if (isBounded(body.shape)) bounds.push_back(boundsAt(body.shape, body.originPose(poses_[i])));
    }
    if (!bounds.empty()) index->tree = index->store.build(bounds);
    index_ = std::move(index);
}

/// Calls visit(body, shape, its frame) for each body that the filter sees, unless meets(a box round it) fails.
template <class Meets, class Visit>
void WorldQuery::search(const QueryFilter& filter, const Meets& meets, const Visit& visit) const {
    const auto look = [&](BodyIndex i) {
        if (model_->info[i].removed) return;
        const Body& body = model_->bodies[i];
        const Pose origin = body.originPose(poses_[i]);
        if (isBounded(body.shape) && !meets(boundsAt(body.shape, origin))) return;
        if (sees(filter, body, i)) visit(i, body.shape, origin);
    };
    if (!index_) {
        for (BodyIndex i = 0; i < sizeOf(poses_); ++i) look(i);
        return;
    }
    std::ranges::for_each(index_->unbounded, look);
    index_->tree.walk(meets, [&](int place) { look(index_->bounded[place]); });
}

/// Calls take(hit) for the hits within `maxDistance`, which it may shorten.
template <class Take>
void WorldQuery::trace(const Ray& given, const double& maxDistance, const QueryFilter& filter, const Take& take) const {
    const Ray ray = checked(given, maxDistance);
    const RayBoxTest test(ray);
    search(
        filter, [&](const Bounds& box) { return test.meets(box, maxDistance); },
        [&](BodyIndex body, const ShapeView& shape, const Pose& origin) {
            const std::optional<ShapeHit> hit = jostle::castRay(ray, shape, origin, maxDistance);
            if (hit) take(RayHit{body, hit->distance, ray.at(hit->distance), hit->normal});
        });
}

std::optional<RayHit> WorldQuery::castRay(const Ray& ray, double maxDistance, const QueryFilter& filter) const {
    std::optional<RayHit> nearest;
    trace(ray, maxDistance, filter, [&](const RayHit& hit) {
        if (!nearest || nearer(hit, *nearest)) nearest = hit;
        maxDistance = nearest->distance;
    });
    return nearest;
}

std::vector<RayHit> WorldQuery::castRayThrough(const Ray& ray, double maxDistance, const QueryFilter& filter) const {
    std::vector<RayHit> hits;
    trace(ray, maxDistance, filter, [&](const RayHit& hit) { hits.push_back(hit); });
    std::ranges::sort(hits, nearer);
    return hits;
}

std::vector<OverlapHit> WorldQuery::overlaps(const ShapeView& shape, const Pose& pose,
                                             const QueryFilter& filter) const {
    require(shape.isSolid(), "the shape of an overlap query cannot be a plane, a mesh or a height field");
    checkSize(shape);
    const Pose at = checkedPose(pose);
    const Bounds own = boundsAt(shape, at);
    std::vector<OverlapHit> hits;
    search(
        filter, [&](const Bounds& box) { return overlap(box, own); },
        [&](BodyIndex body, const ShapeView& other, const Pose& origin) {
            const std::optional<ShapeDistance> found = distanceBetween(other, origin, shape, at, 0);
            if (found) hits.push_back({body, -found->gap, found->normal, found->position});
        });
    std::ranges::sort(hits, {}, &OverlapHit::body);
    return hits;
}

}  // namespace jostle
