#include "engine/collision/overlap_finder.h"

#include <algorithm>
#include <optional>

#include "engine/collision/broad_phase.h"
#include "engine/collision/narrow_phase.h"

namespace jostle {
namespace {

std::optional<PairDistance> measure(std::span<const Collider> colliders, BodyPair pair, double reach) {
    const bool inOrder = inCollisionOrder(colliders[pair.a].shape, colliders[pair.b].shape);
    const Collider &first = colliders[inOrder ? pair.a : pair.b], &second = colliders[inOrder ? pair.b : pair.a];
    Manifold manifold;
    collideShapes(first, second, reach, manifold);
    if (manifold.count == 0) return std::nullopt;

    const ManifoldPoint point =
        std::ranges::min(std::span(manifold.points, manifold.count), {}, &ManifoldPoint::distance);
    double gap = point.distance - first.shape.radius - second.shape.radius;
    if (second.shape.type == ShapeType::Box && first.shape.type == ShapeType::Box) {
        // A manifold favours faces, to be steady. The depth must not.
        const collision::BoxAxes axes = collision::findAxes(
            {first.shape.halfExtents, second.shape.halfExtents, relativePose(first, second)}, reach);
        gap = axes.distance() < 0 ? axes.distance() : std::max(gap, axes.distance());
    }
    const Vec3 middle = point.onB - (second.shape.radius + gap / 2) * point.normal;
    return PairDistance{pair.a, pair.b, gap, first.rotation * (inOrder ? point.normal : -point.normal),
                        first.position + first.rotation * middle};
}

}  // namespace

struct OverlapFinder::Buffers {
    BroadPhase broadPhase;
    Collector<PairDistance> collector;
    std::vector<Collider> colliders;
    std::vector<double> reach;
    std::vector<PairDistance> distances;
};

OverlapFinder::OverlapFinder() : buffers_(std::make_unique<Buffers>()) {}
OverlapFinder::~OverlapFinder() = default;
OverlapFinder::OverlapFinder(OverlapFinder&&) noexcept = default;
OverlapFinder& OverlapFinder::operator=(OverlapFinder&&) noexcept = default;

std::span<const PairDistance> OverlapFinder::find(const Model& model, std::span<const Pose> poses, double reach) {
    Buffers& work = *buffers_;
    work.colliders.resize(poses.size());
    forEach(sizeOf(poses), 2048, [&](int i) { work.colliders[i] = makeCollider(model.bodies[i].shape, poses[i]); });
    work.reach.assign(poses.size(), reach / 2);
    const std::span<const BodyPair> pairs = work.broadPhase.update(model, work.colliders, work.reach);
    work.collector.collect(sizeOf(pairs), 512, work.distances, [&](int begin, int end, std::vector<PairDistance>& out) {
        for (int i = begin; i < end; ++i) {
            if (const auto distance = measure(work.colliders, pairs[i], reach)) out.push_back(*distance);
        }
    });
    return work.distances;
}

}  // namespace jostle
