#include "engine/arm/clearance.h"

#include <algorithm>
#include <deque>

#include "engine/collision/shape_distance.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// No point moves farther than this between two places at which a move is checked, in reaches.
constexpr double kSpacing = 0.02;

/// Over a longer move the tool could come back to where it was [rad].
constexpr double kLongestUnchecked = 0.5;

/// A pair that starts out too near may come nearer by this share of its gap, and at least by this much [m].
constexpr double kGapGivenUp = 0.3, kTouchDepth = 0.001;

/// From a point to a shape's bounding box, which is never more than to the shape.
double distanceToBounds(const Shape& shape, const Pose& origin, const Vec3& point_W) {
    const Vec3 point = toBody(origin, point_W) - shape.center;
    if (shape.type == ShapeType::Plane) return point.z;
    Vec3 outside = absolute(point) - shape.halfExtents;
    if (shape.type == ShapeType::HeightField) outside.z = point.z - shape.halfExtents.z;
    return norm(Vec3{larger(outside.x, 0.0), larger(outside.y, 0.0), larger(outside.z, 0.0)}) - shape.radius;
}

bool canCollide(const Model& model, BodyIndex a, BodyIndex b) {
    const auto links = [&](BodyIndex first, BodyIndex second) {
        return std::minmax(first, second) == std::minmax(a, b);
    };
    return model.bodies[a].filter.accepts(model.bodies[b].filter) &&
           std::ranges::none_of(model.joints, [&](const Joint& joint) { return links(joint.a, joint.b); }) &&
           std::ranges::none_of(model.excludedPairs, [&](const auto& pair) { return links(pair.first, pair.second); });
}

}  // namespace

Clearance::Clearance(Linkage& linkage, const Margins& margins, const std::optional<Load>& load, BodyIndex ignored)
    : linkage_(linkage), load_(load) {
    const Model& model = linkage.model();
    const Arm& arm = linkage.arm();
    const BodyIndex root = linkage.robot().firstBody, carried = load ? load->body : kWorld;
    for (int i = 1; i < linkage.robot().bodyCount; ++i) add(root + i);
    if (load) add(carried);
    moverCount_ = sizeOf(solids_);
    for (BodyIndex i = 0; i < sizeOf(linkage.world()); ++i) {
        if (i == carried || i == ignored || (linkage.owns(i) && i != root)) continue;
        const Body& body = model.bodies[i];
        const Vec3& base = linkage.world()[root].position;
        if (distanceToBounds(body.shape, body.originPose(linkage.world()[i]), base) < 2 * arm.reach) add(i);
    }

    std::vector<BodyIndex> hand{carried, arm.tool.body};
    for (int i = 0; i < linkage.size(); ++i) {
        if (arm.axes[i].finger) hand.push_back(model.joints[linkage.robot().joints[i]].b);
    }
    const auto inHand = [&](BodyIndex body) { return std::ranges::count(hand, body) > 0; };
    // Those nearest to the tool come first, because they are the likeliest to hit something.
    for (int mover = moverCount_ - 1; mover >= 0; --mover) {
        for (int other = mover + 1; other < sizeOf(solids_); ++other) {
            const BodyIndex a = solids_[mover].body, b = solids_[other].body;
            if ((inHand(a) && inHand(b)) || !canCollide(model, a, b)) continue;
            const bool self = other < moverCount_ || b == root;
            pairs_.push_back({mover, other, self ? margins.self : a == carried ? margins.load : margins.links});
        }
    }
}

void Clearance::add(BodyIndex body) {
    const Body& own = linkage_.model().bodies[body];
    if (own.filter.groups == 0) return;
    const double radius = norm(own.shape.halfExtents) + own.shape.radius;
    solids_.push_back({body, &own.shape, radius, own.originPose(linkage_.world()[body])});
}

void Clearance::place(const JointValues& positions) {
    linkage_.place(positions);
    for (Solid& solid : std::span(solids_).first(moverCount_)) {
        const Pose pose = linkage_.owns(solid.body) ? linkage_.poseOf(solid.body) : linkage_.tool() * load_->inTool;
        solid.origin = linkage_.model().bodies[solid.body].originPose(pose);
    }
}

std::optional<double> Clearance::gapUnderMargin(const Pair& pair) {
    const Solid &a = solids_[pair.mover], &b = solids_[pair.other];
    const double reach = std::max(pair.margin, 0.0);
    const auto isFar = [&](const Solid& ball, const Solid& box) {
        return distanceToBounds(*box.shape, box.origin, toWorld(ball.origin, ball.shape->center)) > ball.radius + reach;
    };
    if (isFar(a, b) || (b.shape->isSolid() && isFar(b, a))) return std::nullopt;
    linkage_.spend();
    const std::optional<ShapeDistance> found = distanceBetween(*b.shape, b.origin, *a.shape, a.origin, reach);
    return found && found->gap < pair.margin ? std::optional(found->gap) : std::nullopt;
}

void Clearance::tolerate(const JointValues& positions) {
    place(positions);
    for (Pair& pair : pairs_) {
        if (const auto gap = gapUnderMargin(pair)) pair.margin = *gap - std::max(kGapGivenUp * *gap, kTouchDepth);
    }
}

bool Clearance::isClearAsPlaced() {
    return std::ranges::none_of(pairs_, [&](const Pair& pair) { return gapUnderMargin(pair).has_value(); });
}

bool Clearance::isClear(const JointValues& positions) {
    place(positions);
    return isClearAsPlaced();
}

std::vector<Pose> Clearance::moverPoses() const {
    std::vector<Pose> poses(moverCount_);
    for (int i = 0; i < moverCount_; ++i) poses[i] = solids_[i].origin * Pose{solids_[i].shape->center, {}};
    return poses;
}

double Clearance::travel(const std::vector<Pose>& from, const std::vector<Pose>& to) const {
    double farthest = 0;
    for (int i = 0; i < moverCount_; ++i) {
        const double chord = 2 * norm((to[i].orientation * conjugate(from[i].orientation)).v);
        farthest = std::max(farthest, norm(to[i].position - from[i].position) + chord * solids_[i].radius);
    }
    return farthest;
}

// The move is halved again and again, breadth first, which finds an obstacle soonest.
bool Clearance::isClear(const JointValues& from, const JointValues& to) {
    struct Part {
        double start = 0, length = 0;
        std::vector<Pose> first, last;
    };
    place(from);
    std::deque<Part> parts{{0, 1, moverPoses(), {}}};
    if (!isClear(to)) return false;
    parts.front().last = moverPoses();
    const double distance = distanceOf(linkage_, from, to);
    for (; !parts.empty(); parts.pop_front()) {
        Part& part = parts.front();
        const bool brief = part.length * distance < kLongestUnchecked;
        if (brief && !(travel(part.first, part.last) > kSpacing * linkage_.arm().reach)) continue;
        // A link that is huge for the arm's reach would be halved without end.
        constexpr std::size_t kMostParts = 10'000;
        if (parts.size() > kMostParts) return false;
        const double half = part.length / 2;
        if (!isClear(between(from, to, part.start + half))) return false;
        parts.push_back({part.start, half, std::move(part.first), moverPoses()});
        parts.push_back({part.start + half, half, moverPoses(), std::move(part.last)});
    }
    return true;
}

}  // namespace jostle
