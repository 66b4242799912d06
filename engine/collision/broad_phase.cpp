#include "engine/collision/broad_phase.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace jostle {
namespace {

/// A roomy box is larger on every side by this share of the body's least half width, and by half its reach.
constexpr double kRoomShare = 0.2;

/// How far the sides of `inner` are inside those of `outer`; negative if outside.
JOSTLE_INLINE std::pair<double, double> leastAndMostRoom(const Bounds& outer, const Bounds& inner) {
    const Vec3 below = inner.low - outer.low, above = outer.high - inner.high;
    return {-larger(largestOf(-below), largestOf(-above)), larger(largestOf(below), largestOf(above))};
}

/// std::copy_if without its branch, which would be a coin toss. `out` must have room for all of `pairs`.
template <class Keep>
std::size_t copyKept(std::span<const BodyPair> pairs, BodyPair* out, const Keep& keep) {
    std::size_t count = 0;
    for (const BodyPair pair : pairs) {
        out[count] = pair;
        count += static_cast<std::size_t>(keep(pair));
    }
    return count;
}

void mergeInto(std::vector<BodyPair>& pairs, std::span<const BodyPair> sorted, std::vector<BodyPair>& scratch) {
    if (sorted.empty()) return;
    scratch.resize(pairs.size() + sorted.size());
    std::ranges::merge(pairs, sorted, scratch.begin());
    pairs.swap(scratch);
}

}  // namespace

/// True if a body has come, gone or changed its kind. What is remembered is of no use then.
bool BroadPhase::refreshKinds(const Model& model) {
    bool changed = kinds_.size() != model.bodies.size();
    kinds_.resize(model.bodies.size());
    filtered_ = false;
    for (int i = 0; i < sizeOf(kinds_); ++i) {
        const Body& body = model.bodies[i];
        filtered_ |= body.filter != CollisionFilter{};
        Kind kind = body.moves() ? Kind::Moving : Kind::Static;
        if (body.shape.type == ShapeType::Plane) kind = Kind::Plane;
        changed |= std::exchange(kinds_[i], kind) != kind;
    }
    if (!changed) return false;
    const auto list = [&](Kind kind, std::vector<int>& bodies) {
        bodies.clear();
        for (int i = 0; i < sizeOf(kinds_); ++i) {
            if (kinds_[i] == kind) bodies.push_back(i);
        }
    };
    list(Kind::Plane, planes_);
    list(Kind::Static, static_.members);
    list(Kind::Moving, moving_.members);
    candidates_.clear();
    return true;
}

void BroadPhase::refreshBounds(std::span<const Collider> colliders, std::span<const double> reach, bool afresh) {
    const int count = sizeOf(colliders);
    tight_.resize(count);
    roomy_.resize(count);
    escaped_.resize(count);
    forEach(count, 2048, [&](int i) {
        const Bounds before = std::exchange(tight_[i], grown(boundsOf(colliders[i]), reach[i]));
        const ShapeView& shape = colliders[i].shape;
        const double room = kRoomShare * (shape.radius - largestOf(-shape.halfExtents)) + 0.5 * reach[i];
        // A body that has slowed down also gives up its box, which would go on meeting far too many others.
        const auto [least, most] = leastAndMostRoom(roomy_[i], tight_[i]);
        escaped_[i] = static_cast<char>(afresh || !(least >= 0 && most <= 3 * room));
        if (escaped_[i] == 0) return;
        // Room is wasted on a body that would leave it in one step.
        const bool fast = !afresh && leastAndMostRoom(before, tight_[i]).first < -room;
        roomy_[i] = grown(tight_[i], fast ? 0 : room);
    });
}

void BroadPhase::refreshTrees(bool afresh) {
    for (Group* group : {&static_, &moving_}) {
        group->escaped.clear();
        std::ranges::copy_if(group->members, std::back_inserter(group->escaped),
                             [&](int i) { return escaped_[i] != 0; });
        if (afresh) {
            group->tree.build(roomy_, group->members);
        } else {
            group->tree.update(roomy_, group->escaped);
        }
    }
    searchers_.clear();
    std::ranges::merge(static_.escaped, moving_.escaped, std::back_inserter(searchers_));
}

void BroadPhase::searchRound(int body, std::vector<BodyPair>& out) const {
    thread_local std::vector<int> near;
    near.clear();
    moving_.tree.query(roomy_[body], near);
    if (kinds_[body] == Kind::Moving) static_.tree.query(roomy_[body], near);
    // Of two that search, the first reports the pair.
    std::erase_if(near, [&](int other) { return (escaped_[other] & static_cast<int>(other <= body)) != 0; });
    std::ranges::sort(near);
    for (const int other : near) out.push_back(ordered(body, other));
}

void BroadPhase::refreshCandidates() {
    if (searchers_.empty()) return;
    collector_.collect(sizeOf(searchers_), 512, found_, [&](int begin, int end, std::vector<BodyPair>& out) {
        for (int k = begin; k < end; ++k) searchRound(searchers_[k], out);
    });
    // Each body's later partners come in order already, whether it found them or they found it.
    partners_.fill(sizeOf(kinds_), [&](auto add) {
        for (const BodyPair& pair : found_) add(pair.a, pair.b);
    });
    found_.clear();
    for (BodyIndex a = 0; a < sizeOf(kinds_); ++a) {
        for (const BodyIndex b : partners_[a]) found_.push_back({a, b});
    }
    candidates_.resize(copyKept(candidates_, candidates_.data(),
                                [&](const BodyPair& pair) { return (escaped_[pair.a] | escaped_[pair.b]) == 0; }));
    mergeInto(candidates_, found_, scratch_);
}

void BroadPhase::addPlanePairs(std::span<const Collider> colliders, std::span<const double> reach) {
    found_.clear();
    for (const int plane : planes_) {
        for (const int i : moving_.members) {
            if (reachesPlane(tight_[i], colliders[plane], reach[plane])) found_.push_back(ordered(plane, i));
        }
    }
    if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
    mergeInto(pairs_, found_, scratch_);
}

void BroadPhase::removeBarredPairs(const Model& model) {
    if (filtered_) {
        std::erase_if(pairs_,
                      [&](BodyPair pair) { return !model.bodies[pair.a].filter.accepts(model.bodies[pair.b].filter); });
    }
    if (model.joints.empty() && model.excludedPairs.empty()) return;
    found_.clear();
    for (const auto& [a, b] : model.excludedPairs) found_.push_back(ordered(a, b));
    for (const Joint& joint : model.joints) found_.push_back(ordered(joint.a, joint.b));
    if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
    scratch_.clear();
    std::ranges::set_difference(pairs_, found_, std::back_inserter(scratch_));
    pairs_.swap(scratch_);
}

std::span<const BodyPair> BroadPhase::update(const Model& model, std::span<const Collider> colliders,
                                             std::span<const double> reach) {
    const bool afresh = refreshKinds(model);
    refreshBounds(colliders, reach, afresh);
    refreshTrees(afresh);
    refreshCandidates();
    collector_.collect(sizeOf(candidates_), 8192, pairs_, [&](int begin, int end, std::vector<BodyPair>& out) {
        out.resize(end - begin);
        out.resize(copyKept(std::span(candidates_).subspan(begin, end - begin), out.data(),
                            [&](const BodyPair& pair) { return overlap(tight_[pair.a], tight_[pair.b]); }));
    });
    addPlanePairs(colliders, reach);
    removeBarredPairs(model);
    return pairs_;
}

}  // namespace jostle
