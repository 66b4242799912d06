#include "engine/collision/broad_phase.h"

#include <algorithm>
#include <iterator>

namespace jostle {
namespace {

Bounds grown(const Bounds& bounds, double by) {
    return {bounds.low - Vec3{by, by, by}, bounds.high + Vec3{by, by, by}};
}

Bounds boundsOf(const Collider& collider) {
    const Vec3* axes = collider.rotation.column;
    const Vec3 half = Mat3{{absolute(axes[0]), absolute(axes[1]), absolute(axes[2])}} * collider.shape.halfExtents;
    return grown({collider.position - half, collider.position + half}, collider.shape.radius);
}

bool contains(const Bounds& outer, const Bounds& inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

BodyPair ordered(BodyIndex a, BodyIndex b) { return {std::min(a, b), std::max(a, b)}; }

void mergeInto(std::vector<BodyPair>& pairs, std::vector<BodyPair>& unsorted, std::vector<BodyPair>& scratch) {
    if (!std::ranges::is_sorted(unsorted)) std::ranges::sort(unsorted);
    scratch.clear();
    std::ranges::merge(pairs, unsorted, std::back_inserter(scratch));
    pairs.swap(scratch);
}

}  // namespace

void BroadPhase::refreshBounds(std::span<const Collider> colliders, std::span<const double> reach) {
    const int count = sizeOf(colliders);
    const bool afresh = count != sizeOf(roomy_);
    if (afresh) candidates_.clear();
    tight_.resize(count);
    roomy_.resize(count);
    escaped_.resize(count);
    forEach(count, 2048, [&](int i) {
        tight_[i] = grown(boundsOf(colliders[i]), reach[i]);
        // A body that has slowed down also gives up its box, which would go on meeting far too many others.
        const Shape& shape = colliders[i].shape;
        const Vec3& half = shape.halfExtents;
        const double room = 0.2 * (std::min({half.x, half.y, half.z}) + shape.radius) + 0.5 * reach[i];
        const bool fits = contains(roomy_[i], tight_[i]) && contains(grown(tight_[i], 3 * room), roomy_[i]);
        escaped_[i] = static_cast<char>(afresh || !fits);
        if (escaped_[i] != 0) roomy_[i] = grown(tight_[i], room);
    });
    finite_.clear();
    planes_.clear();
    searchers_.clear();
    for (int i = 0; i < count; ++i) {
        const bool plane = colliders[i].shape.type == ShapeType::Plane;
        (plane ? planes_ : finite_).push_back(i);
        if (!plane && escaped_[i] != 0) searchers_.push_back(i);
    }
}

void BroadPhase::refreshCandidates(const Model& model) {
    if (searchers_.empty()) return;
    tree_.build(roomy_, finite_);
    collector_.collect(sizeOf(searchers_), 512, found_, [&](int begin, int end, std::vector<BodyPair>& out) {
        thread_local std::vector<int> near;
        for (int k = begin; k < end; ++k) {
            const int i = searchers_[k];
            near.clear();
            tree_.query(roomy_[i], near);
            std::erase_if(near, [&](int j) {
                const bool foundByOther = escaped_[j] != 0 && j <= i;
                return foundByOther || !(model.bodies[i].moves() || model.bodies[j].moves());
            });
            std::ranges::sort(near);
            for (const int j : near) out.push_back(ordered(i, j));
        }
    });
    std::erase_if(candidates_, [&](const BodyPair& pair) { return escaped_[pair.a] != 0 || escaped_[pair.b] != 0; });
    mergeInto(candidates_, found_, merged_);
}

void BroadPhase::addPlanePairs(const Model& model, std::span<const Collider> colliders) {
    found_.clear();
    for (const int plane : planes_) {
        const Vec3& up = colliders[plane].rotation.column[2];
        const double lift = tight_[plane].high.z - colliders[plane].position.z;  // The plane's own reach.
        for (const int i : finite_) {
            const Bounds& box = tight_[i];
            const double centre = dot(0.5 * (box.low + box.high) - colliders[plane].position, up);
            if (centre - 0.5 * dot(box.high - box.low, absolute(up)) <= lift && model.bodies[i].moves()) {
                found_.push_back(ordered(plane, i));
            }
        }
    }
    mergeInto(pairs_, found_, merged_);
}

void BroadPhase::listExcludedPairs(const Model& model) {
    excluded_.clear();
    for (const BallJoint& joint : model.joints) excluded_.push_back(ordered(joint.a, joint.b));
    std::ranges::sort(excluded_);
}

std::span<const BodyPair> BroadPhase::update(const Model& model, std::span<const Collider> colliders,
                                             std::span<const double> reach) {
    refreshBounds(colliders, reach);
    refreshCandidates(model);
    collector_.collect(sizeOf(candidates_), 8192, pairs_, [&](int begin, int end, std::vector<BodyPair>& out) {
        std::copy_if(candidates_.begin() + begin, candidates_.begin() + end, std::back_inserter(out),
                     [&](const BodyPair& pair) { return overlap(tight_[pair.a], tight_[pair.b]); });
    });
    addPlanePairs(model, colliders);

    listExcludedPairs(model);
    merged_.clear();
    std::ranges::set_difference(pairs_, excluded_, std::back_inserter(merged_));
    return merged_;
}

}  // namespace jostle
