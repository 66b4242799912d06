#include "engine/solver/joints/mechanisms.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/solver/joints/parts.h"

namespace jostle {

void Mechanisms::arrange(const Problem& problem, const Layout& layout, const Layout::NodeTables& tables) {
    members_.clear();
    mechanisms_.clear();
    levers_.clear();
    rods_.clear();
    if (layout.links.empty()) return;
    memberAt_.assign(layout.nodes.size(), -1);
    sets_.reset(sizeOf(layout.nodes));
    const auto addLever = [&](BodyIndex body, int joint, const Vec3& anchor_B) {
        if (!problem.moves(body) || problem.inTree(body)) return -1;
        int& member = memberAt_[tables.place[body]];
        if (member < 0) {
            member = sizeOf(members_);
            members_.push_back({{}, body, 0});
            mechanisms_.emplace_back();
        }
        levers_.push_back({member, joint, leverPerForce(anchor_B)});
        return member;
    };
    for (int i = 0; i < sizeOf(layout.links); ++i) {
        const Layout::Link& link = layout.links[i];
        if (!link.source.isJoint() || link.source.part != 0) continue;
        const Joint& joint = problem.joints[link.source.index];
        const int a = addLever(joint.a, link.source.index, joint.anchorA),
                  b = addLever(joint.b, link.source.index, joint.anchorB);
        if (a < 0 && b < 0) continue;
        if (partsOf(joint)[0] == JointPart::Length) rods_.push_back({std::max(a, b), i, joint.a, joint.b});
        if (a >= 0 && b >= 0) {
            sets_.join(a, b);
        } else {
            mechanisms_[std::max(a, b)].anchor = a < 0 ? joint.a : joint.b;
        }
    }
    // A mechanism has the number of its first member; the other numbers stay unused.
    for (int i = 0; i < sizeOf(members_); ++i) {
        Mechanism& mechanism = mechanisms_[members_[i].mechanism = sets_.rootOf(i)];
        if (!mechanism.anchor) mechanism.anchor = mechanisms_[i].anchor;
        mechanism.mass += problem.inertias[members_[i].body].mass;
    }
}

void Mechanisms::stiffen(const Bodies& bodies, double h) {
    const Problem& problem = bodies.problem;
    for (Member& member : members_) member.addedMoments = {};
    for (const Lever& lever : levers_) {
        members_[lever.member].addedMoments +=
            h * h * norm(problem.jointStates[lever.joint].guesses[0]) * lever.perForce;
    }
    for (Mechanism& mechanism : mechanisms_) mechanism = {mechanism.anchor, mechanism.mass, {}, {}, 0, 0, 0};
    for (Member& member : members_) {
        member.addedMoments = unresolvedPart(member.addedMoments, problem.inertias[member.body].moments);
        const double weight = member.weight();
        mechanisms_[member.mechanism].spin += weight * problem.velocities[member.body].angular;
        mechanisms_[member.mechanism].addedInertia += weight;
    }
    for (Member& member : members_) {
        const Mechanism& mechanism = mechanisms_[member.mechanism];
        member.apply(bodies, member.body, mechanism.spin, mechanism.addedInertia);
    }
}

void Mechanisms::measureDrag(const SolveContext& context, const PackedGroup& packed, double h) {
    const auto solved = [&](BodyIndex body) {
        Twist velocity = body == kWorld ? Twist{} : context.problem().velocities[body];
        if (context.problem().moves(body) && !context.problem().inTree(body))
            add(velocity, 1, packed.changeOf(context, body));
        return velocity;
    };
    for (const Rod& rod : rods_) {
        mechanisms_[members_[rod.member].mechanism].lostEnergy +=
            packed.rigidLink(rod.link).aidLoss(solved(rod.a), solved(rod.b), h);
    }
    for (const Member& member : members_) {
        mechanisms_[member.mechanism].lostEnergy +=
            member.dragLoss(context.bodies.motions[member.body], solved(member.body).angular);
    }
}

void Mechanisms::repay(const Bodies& bodies) {
    const Problem& problem = bodies.problem;

    for (const Member& member : members_) {
        Mechanism& mechanism = mechanisms_[member.mechanism];
        if (!mechanism.anchor) {
            mechanism.drift +=
                problem.inertias[member.body].mass / mechanism.mass * problem.velocities[member.body].linear;
        } else if (*mechanism.anchor != kWorld) {
            mechanism.drift = problem.velocities[*mechanism.anchor].linear;
        }
    }
    for (const Member& member : members_) {
        Mechanism& mechanism = mechanisms_[member.mechanism];
        mechanism.kineticEnergy += unstiffen(bodies, member.body, mechanism.drift);
    }
    for (const Member& member : members_) {
        const Mechanism& mechanism = mechanisms_[member.mechanism];
        repayBody(problem.velocities[member.body], mechanism.drift, mechanism.lostEnergy, mechanism.kineticEnergy);
    }
}

}  // namespace jostle
