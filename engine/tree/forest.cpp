#include "engine/tree/forest.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/model/joint_reading.h"

namespace jostle {

void Tree::append(const Tree& other) {
    const int before = sizeOf(links);
    for (TreeLink link : other.links) {
        if (link.parent >= 0) link.parent += before;
        link.firstDof += dofCount;
        links.push_back(link);
    }
    dofCount += other.dofCount;
}

void Forest::notePlaces(int tree) {
    for (int i = 0; i < sizeOf(trees_[tree].links); ++i) {
        const TreeLink& link = trees_[tree].links[i];
        bodyPlaces_[link.body] = {tree, i};
        if (link.joint >= 0) jointPlaces_[link.joint] = {tree, i};
    }
}

void Forest::grow(const TreeLink& root, std::span<const Joint> joints, std::span<const Inertia> inertias) {
    Tree& tree = trees_.emplace_back();
    tree.links.push_back(root);
    for (int i = 0; i < sizeOf(tree.links); ++i) {
        TreeLink& link = tree.links[i];
        link.inertia = inertias[link.body];
        link.firstDof = tree.dofCount;
        link.dofCount = link.joint < 0 ? 6 : 6 - constrainedMotions(joints[link.joint]);
        tree.dofCount += link.dofCount;
        const BodyIndex body = link.body;
        const int own = link.joint;
        for (const int edge : edgesByBody_[body]) {
            const BodyIndex child = joints[edge].a == body ? joints[edge].b : joints[edge].a;
            if (edge != own) tree.links.push_back({child, {}, i, body, edge});
        }
    }
    notePlaces(sizeOf(trees_) - 1);
}

void Forest::mergeCoupled(std::span<const Joint> joints) {
    for (int joint = 0; joint < sizeOf(joints); ++joint) {
        if (joints[joint].coupling.leader < 0) continue;
        const int own = jointPlaces_[joint].tree, other = jointPlaces_[joints[joint].coupling.leader].tree;
        const int kept = std::min(own, other), taken = std::max(own, other);
        if (kept < 0 || kept == taken || trees_[kept].floats() || trees_[taken].floats()) continue;
        trees_[kept].append(trees_[taken]);
        trees_.erase(trees_.begin() + taken);
        for (int tree = kept; tree < sizeOf(trees_); ++tree) notePlaces(tree);
    }
}

void Forest::find(std::span<const Joint> joints, std::span<const Inertia> inertias) {
    trees_.clear();
    if (std::ranges::none_of(joints, &Joint::reduced)) return;
    const int ground = sizeOf(inertias);
    const auto moves = [&](BodyIndex body) { return body != kWorld && inertias[body].mass > 0; };
    const auto setOf = [&](BodyIndex body) { return sets_.rootOf(moves(body) ? body : ground); };
    sets_.reset(ground + 1);
    edges_.clear();
    for (int i = 0; i < sizeOf(joints); ++i) {
        if (!joints[i].reduced || setOf(joints[i].a) == setOf(joints[i].b)) continue;
        sets_.join(setOf(joints[i].a), setOf(joints[i].b));
        edges_.push_back(i);
    }
    edgesByBody_.fill(ground, [&](auto add) {
        for (const int edge : edges_) {
            for (const BodyIndex body : {joints[edge].a, joints[edge].b}) {
                if (moves(body)) add(body, edge);
            }
        }
    });
    bodyPlaces_.assign(inertias.size(), {});
    jointPlaces_.assign(joints.size(), {});
    for (const int edge : edges_) {
        const BodyIndex a = joints[edge].a, b = joints[edge].b;
        if (moves(a) != moves(b)) grow({moves(a) ? a : b, {}, -1, moves(a) ? b : a, edge}, joints, inertias);
    }
    for (const int edge : edges_) {
        const BodyIndex root = joints[edge].a;
        if (moves(root) && bodyPlaces_[root].tree < 0) grow({root, {}}, joints, inertias);
    }
    mergeCoupled(joints);
}

bool Forest::couples(std::span<const Joint> joints, int joint) const {
    const int leader = joints[joint].coupling.leader, tree = placeOfJoint(joint).tree;
    return leader >= 0 && tree >= 0 && placeOfJoint(leader).tree == tree;
}

}  // namespace jostle
