#include "engine/solver/islands.h"

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"
#include "engine/base/shared_sets.h"
#include "engine/solver/effort_rules.h"
#include "engine/solver/joints/parts.h"

namespace jostle {
namespace {

constexpr int kContactsPerTask = 4096;

bool touchesTree(const Problem& problem, const Contact& contact) {
    return problem.inTree(contact.a) || problem.inTree(contact.b);
}

/// Calls visit(link) for each link of each tree.
template <class Visit>
void forTreeLinks(const Problem& problem, const Visit& visit) {
    if (problem.forest == nullptr) return;
    for (const Tree& tree : problem.forest->trees()) std::ranges::for_each(tree.links, visit);
}

}  // namespace

void Islands::listRuns(const Problem& problem) {
    const std::span<const Contact> contacts = problem.contacts;
    const auto continues = [&](int i) {
        return i > 0 && i < sizeOf(contacts) && contacts[i].a == contacts[i - 1].a &&
               contacts[i].b == contacts[i - 1].b;
    };
    // A task takes the pairs that begin in its chunk.
    collector_.collect(
        sizeOf(contacts), kContactsPerTask, runs_, [&](int begin, int end, std::vector<ContactRun>& out) {
            while (continues(begin)) ++begin;
            for (int next = begin + 1; begin < end; begin = next++) {
                while (continues(next)) ++next;
                const Contact& contact = contacts[begin];
                if ((!problem.moves(contact.a) && !problem.moves(contact.b)) || touchesTree(problem, contact)) continue;
                for (; begin < next; begin += kMaxPairContacts) {
                    out.push_back({contact.a, contact.b, begin, std::min(kMaxPairContacts, next - begin)});
                }
            }
        });
}

bool Islands::stillHold(const Problem& problem) const {
    if (problem.forest != nullptr || !problem.resistances.empty() ||
        !std::ranges::all_of(links_, &LinkSource::isJoint) ||
        std::reduce(contactCounts_.begin(), contactCounts_.end()) != sizeOf(problem.contacts) ||
        (!runs_.empty() && runs_.back().first + runs_.back().count != sizeOf(problem.contacts))) {
        return false;
    }
    // The list is sorted, so a run is whole if both its ends are.
    return !anyIndex(sizeOf(runs_), kContactsPerTask, [&](int index) {
        const ContactRun& run = runs_[index];
        const Contact &first = problem.contacts[run.first], &last = problem.contacts[run.first + run.count - 1];
        return first.a != run.a || first.b != run.b || last.a != run.a || last.b != run.b;
    });
}

void Islands::listLinks(const Problem& problem) {
    using Kind = LinkSource::Kind;
    links_.clear();
    const auto add = [&](const LinkSource& link) {
        if (problem.moves(link.a) || problem.moves(link.b)) links_.push_back(link);
    };
    for (int i = 0; i < sizeOf(problem.joints); ++i) {
        const Joint& joint = problem.joints[i];
        const double lever = leverOf(problem, joint);
        const auto parts = partsOf(joint);
        for (int part = 0; part < kMaxJointParts; ++part) {
            const bool needed =
                parts[part] == JointPart::Coupling
                    ? problem.forest != nullptr && problem.forest->couples(problem.joints, i)
                    : parts[part] != JointPart::None && !(holds(parts[part]) && problem.isCoordinate(i));
            if (needed) add({joint.a, joint.b, Kind::Joint, i, part, lever});
        }
    }
    for (int i = 0; i < sizeOf(problem.resistances); ++i) {
        const BodyIndex a = problem.resistances[i].a, b = problem.resistances[i].b;
        add({a, b, Kind::Resistance, i, 0, std::max(reachFrom(problem, a, {}), reachFrom(problem, b, {}))});
    }
    for (int i = 0; i < sizeOf(problem.rows); ++i) {
        const BodyIndex a = problem.rows[i].a, b = problem.rows[i].b;
        add({a, b, Kind::GivenRow, i, 0, std::max(reachFrom(problem, a, {}), reachFrom(problem, b, {}))});
    }
    for (int i = 0; i < sizeOf(problem.blockContacts); ++i) {
        const BlockContact& contact = problem.blockContacts[i];
        add({problem.nodeOf(contact.a), problem.nodeOf(contact.b), Kind::BlockContact, i});
    }
    for (int i = 0, first = -1; problem.forest != nullptr && i < sizeOf(problem.contacts); ++i) {
        const Contact& contact = problem.contacts[i];
        if (!touchesTree(problem, contact)) continue;
        if (first < 0 || links_[first].a != contact.a || links_[first].b != contact.b) first = sizeOf(links_);
        add({contact.a, contact.b, Kind::TreeContact, i});
        ++links_[first].part;
    }
}

void Islands::weighContacts(const Problem& problem) {
    massAround_.assign(problem.inertias.size(), 0);
    contactCounts_.assign(count_, 0);
    for (const ContactRun& run : runs_) {
        contactCounts_[std::max(islandOf_[run.a], islandOf_[run.b])] += run.count;
        massAround_[run.a] += problem.inertias[run.b].mass;
        massAround_[run.b] += problem.inertias[run.a].mass;
    }
}

void Islands::listAndWeighNodes(const Problem& problem) {
    nodesByIsland_.fill(count_, [&](auto add) {
        for (int node = 0; node < sizeOf(islandOf_); ++node) {
            if (islandOf_[node] >= 0) add(islandOf_[node], node);
        }
    });
    masses_.assign(count_, 0);
    inverseSizes_.assign(count_, 0);
    for (BodyIndex body = 0; body < sizeOf(problem.inertias); ++body) {
        const int island = islandOf_[body];
        if (island < 0) continue;
        masses_[island] += problem.inertias[body].mass;
        inverseSizes_[island] += 1 / (problem.inertias[body].radiusOfGyration() * sizeOf(nodesOf(island)));
    }
}

void Islands::describeLinks(const Problem& problem) {
    if (links_.empty()) return;
    const int ground = problem.nodeCount();
    const auto setOf = [&](int node) { return sets_.rootOf(problem.moves(node) ? node : ground); };
    sets_.reset(ground + 1);
    reaches_.assign(count_, 0);
    forTreeLinks(problem, [&](const TreeLink& link) {
        if (link.joint < 0) return;
        reaches_[islandOf_[link.body]] += 2 * leverOf(problem, problem.joints[link.joint]);
        sets_.join(setOf(link.body), setOf(link.above));
    });
    for (int island = 0; island < count_; ++island) {
        double& reach = reaches_[island];
        bool hasLoop = false;
        for (const int index : linksOf(island)) {
            const LinkSource& link = links_[index];
            if (!link.isJoint() || link.part != 0) continue;
            reach += 2 * link.lever;
            hasLoop |= setOf(link.a) == setOf(link.b);
            sets_.join(setOf(link.a), setOf(link.b));
        }
        for (const int index : linksOf(island)) {
            links_[index].islandMass = masses_[island];
            links_[index].islandReach = reach;
            links_[index].islandHasLoop = hasLoop;
        }
    }
}

void Islands::number(const Problem& problem) {
    islandOf_.resize(problem.nodeCount());
    const std::span<int> parents = islandOf_;
    std::iota(parents.begin(), parents.end(), 0);
    const auto join = [&](const auto& constraint) {
        if (problem.moves(constraint.a) && problem.moves(constraint.b)) joinShared(parents, constraint.a, constraint.b);
    };
    forEach(sizeOf(runs_), kContactsPerTask, [&](int index) { join(runs_[index]); });
    std::ranges::for_each(links_, join);
    forTreeLinks(problem, [&](const TreeLink& link) {
        joinShared(parents, link.body, problem.treeOf(link.body)->links[0].body);
    });

    // A parent comes before its child, so it has its number by then.
    count_ = 0;
    for (int node = 0; node < sizeOf(islandOf_); ++node) {
        const int parent = parents[node];
        islandOf_[node] = !problem.moves(node) ? -1 : parent == node ? count_++ : islandOf_[parent];
    }
}

void Islands::find(const Problem& problem) {
    listRuns(problem);
    listLinks(problem);
    number(problem);
    const auto sortByIsland = [&](const auto& constraints, Buckets& buckets) {
        const auto islandAt = [&](int node) { return node != kWorld ? islandOf_[node] : -1; };
        buckets.fill(count_, [&](auto add) {
            for (int i = 0; i < sizeOf(constraints); ++i) {
                add(std::max(islandAt(constraints[i].a), islandAt(constraints[i].b)), i);
            }
        });
    };
    forEach(3, sizeOf(runs_) > kContactsPerTask ? 1 : 3, [&](int job) {
        if (job == 0) sortByIsland(runs_, runsByIsland_);
        if (job == 1) weighContacts(problem);
        if (job == 2) listAndWeighNodes(problem);
    });
    sortByIsland(links_, linksByIsland_);
    describeLinks(problem);
}

}  // namespace jostle
