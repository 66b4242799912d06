#include "engine/collision/overlap_finder.h"

#include "engine/collision/broad_phase.h"
#include "engine/collision/shape_distance.h"

namespace jostle {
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
    forEach(sizeOf(poses), 2048, [&](int i) {
        work.colliders[i] = makeCollider(model.bodies[i].shape, model.bodies[i].originPose(poses[i]));
    });
    work.reach.assign(poses.size(), reach / 2);
    const std::span<const BodyPair> pairs = work.broadPhase.update(model, work.colliders, work.reach);
    work.collector.collect(sizeOf(pairs), 512, work.distances, [&](int begin, int end, std::vector<PairDistance>& out) {
        for (int i = begin; i < end; ++i) {
            const auto [a, b] = pairs[i];
            if (const auto distance = distanceBetween(work.colliders[a], work.colliders[b], reach)) {
                out.push_back({a, b, distance->gap, distance->normal, distance->position});
            }
        }
    });
    return work.distances;
}

}  // namespace jostle
