#include "engine/solver/joints/articulation.h"

#include <algorithm>
#include <utility>

#include "engine/base/parallel.h"

namespace jostle {
namespace {

/// Each bounce costs 13 solves over its island.
constexpr int kMostNodes = 128;

/// A joint gives way to a blow this much less than its island's whole mass would.
constexpr double kRigid = 1e6;

double& component(std::array<Blow, 2>& blows, int i) {
    return (i % 6 < 3 ? blows[i / 6].linear : blows[i / 6].angular)[i % 3];
}

}  // namespace

void Articulation::begin(const SolveContext& context, const Layout& layout, PackedGroup& packed, const Pass& pass) {
    context_ = &context;
    layout_ = &layout;
    packed_ = &packed;
    pass_ = &pass;
    jointed_.clear();
    isPacked_ = false;
    member_ = -1;
}

bool Articulation::factor(int member) {
    const Layout::IslandStart &begin = layout_->starts[member], &end = layout_->starts[member + 1];
    const auto nodes = std::span(layout_->nodes).subspan(begin.node, end.node - begin.node);
    const auto inTree = [&](int node) { return context_->problem().inTree(node); };
    if (sizeOf(nodes) > kMostNodes || std::ranges::any_of(nodes, inTree)) return false;
    if (!std::exchange(isPacked_, true)) packed_->pack(*context_, *layout_, *pass_);
    rows_.firstSegment = begin.segment;
    rows_.segmentCount = end.segment - begin.segment;
    rows_.links.clear();
    weights_.clear();
    for (const Layout::Link& link : std::span(layout_->links).subspan(begin.link, end.link - begin.link)) {
        if (!link.source.isJoint()) continue;
        const sweep::Link& rows = packed_->arrays().links[link.place];
        rows_.links.push_back(link.place);
        Mat3& weight = weights_.emplace_back();
        for (int k = 0; k < 3; ++k) {
            const bool holds = rows.forbids[k] && std::isinf(rows.low[k]) && std::isinf(rows.high[k]);
            weight.column[k][k] = holds ? kRigid * link.source.islandMass : 0;
        }
    }
    system_.analyse(packed_->arrays(), rows_);
    system_.load(packed_->arrays(), rows_);
    member_ = system_.factor(weights_) ? member : -1;
    return member_ == member;
}

bool Articulation::engage(const std::array<BodyIndex, 2>& bodies) {
    if (layout_->links.empty()) return false;
    const Problem& problem = context_->problem();
    const std::span<const int> places = context_->tables.place;
    if (jointed_.empty()) {
        jointed_.assign(layout_->nodes.size(), 0);
        for (const Layout::Link& link : layout_->links) {
            for (const int node : {link.source.a, link.source.b}) {
                if (link.source.isJoint() && problem.moves(node)) jointed_[places[node]] = 1;
            }
        }
    }
    if (std::ranges::none_of(bodies, [&](BodyIndex i) { return i != kWorld && jointed_[places[i]] != 0; })) {
        return false;
    }
    const auto after = std::ranges::upper_bound(layout_->starts, places[bodies[0]], {}, &Layout::IslandStart::node);
    const int member = static_cast<int>(after - layout_->starts.begin()) - 1;
    if (member != member_ && !factor(member)) return false;

    bodies_ = bodies;
    for (int i = 0; i < sizeOf(unitEffects_); ++i) {
        std::array<Blow, 2> unit{};
        component(unit, i) = 1;
        solve(unit);
        unitEffects_[i] = {solvedChange(bodies[0]), solvedChange(bodies[1])};
    }
    return true;
}

int Articulation::rowOf(BodyIndex body) const {
    return system_.pattern().rowOf(context_->tables.segment[body] - rows_.firstSegment);
}

void Articulation::solve(const std::array<Blow, 2>& blows) {
    solved_.assign(system_.size(), {});
    for (int side = 0; side < 2; ++side) {
        if (bodies_[side] == kWorld) continue;
        const Motion& motion = context_->bodies.motions[bodies_[side]];
        const Vec3 v = motion.rootInverseMass * blows[side].linear;
        const Vec3 w = scaled(motion.rootInverseMoments, motion.rotation.transposedTimes(blows[side].angular));
        solved_[rowOf(bodies_[side])] = {{v.x, v.y, v.z, w.x, w.y, w.z, 0, 0}};
    }
    system_.solve(solved_);
}

Twist Articulation::solvedChange(BodyIndex body) const {
    if (body == kWorld) return {};
    const double* v = solved_[rowOf(body)].value;
    return unscaled(context_->bodies.motions[body], {v[0], v[1], v[2]}, {v[3], v[4], v[5]});
}

std::array<Twist, 2> Articulation::effect(const std::array<Blow, 2>& blows) const {
    std::array<Twist, 2> sum{};
    std::array<Blow, 2> amounts = blows;
    for (int i = 0; i < sizeOf(unitEffects_); ++i) {
        for (int side = 0; side < 2; ++side) add(sum[side], component(amounts, i), unitEffects_[i][side]);
    }
    return sum;
}

std::span<const VelocityChange> Articulation::changes(const std::array<Blow, 2>& blows) {
    solve(blows);
    changes_.clear();
    for (int place = layout_->starts[member_].node; place < layout_->starts[member_ + 1].node; ++place) {
        const int node = layout_->nodes[place];
        if (context_->problem().blockAt(node) != nullptr) continue;
        const Twist twist = solvedChange(node);
        if (twist.linear != Vec3{} || twist.angular != Vec3{}) changes_.push_back({node, twist});
    }
    return changes_;
}

}  // namespace jostle
