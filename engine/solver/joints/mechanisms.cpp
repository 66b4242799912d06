#include "engine/solver/joints/mechanisms.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/solver/joints/parts.h"

namespace jostle {
namespace {

/// A substep changes a mechanism's kinetic energy by at most this share. It matters only where there is next to none.
constexpr double kMostRepaid = 0.5;

/// Where h^2 K is a smaller share of a moment of inertia than this, the substep follows that vibration by itself.
constexpr double kResolvedShare = 0.01;

/// Fades out the added inertia that is not needed, and with it the drag.
Vec3 unresolvedPart(Vec3 added, const Vec3& moments) {
    for (int k = 0; k < 3; ++k) added[k] *= square(added[k]) / (square(added[k]) + square(kResolvedShare * moments[k]));
    return added;
}

Vec3 leverPerForce(const Vec3& anchor_B) {
    const double length = norm(anchor_B);
    return length > 0 ? Vec3{length, length, length} - scaled(anchor_B, anchor_B) / length : Vec3{};
}

}  // namespace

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
            members_.push_back({body, 0, {}, {}, {}});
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
        const double weight = member.addedMoments.x + member.addedMoments.y + member.addedMoments.z;
        mechanisms_[member.mechanism].spin += weight * problem.velocities[member.body].angular;
        mechanisms_[member.mechanism].addedInertia += weight;
    }
    for (Member& member : members_) {
        const Mechanism& mechanism = mechanisms_[member.mechanism];
        Motion& motion = bodies.motions[member.body];
        Vec3& spin = problem.velocities[member.body].angular;

        motion.rootInverseMoments = rootInverse(problem.inertias[member.body].moments + member.addedMoments);
        member.spinBefore = motion.rotation.transposedTimes(spin);
        member.commonSpin = mechanism.addedInertia > 0
                                ? motion.rotation.transposedTimes(mechanism.spin / mechanism.addedInertia)
                                : Vec3{};
        const Vec3 drag = angularResponse(
            motion, motion.rotation * scaled(member.addedMoments, member.spinBefore - member.commonSpin));
        spin -= drag;
        motion.travel.angular -= drag;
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
        const Vec3 spin = context.bodies.motions[member.body].rotation.transposedTimes(solved(member.body).angular);
        // The drag's impulse is -h^2 K (spin - common spin), and works on the mean of the spins before and after.
        mechanisms_[member.mechanism].lostEnergy +=
            dot(scaled(member.addedMoments, spin - member.commonSpin), member.spinBefore + spin) / 2;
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
        Motion& motion = bodies.motions[member.body];
        const auto& [mass, moments] = problem.inertias[member.body];
        const Twist& velocity = problem.velocities[member.body];
        const Vec3 spin = motion.rotation.transposedTimes(velocity.angular);
        mechanism.kineticEnergy +=
            (mass * squaredNorm(velocity.linear - mechanism.drift) + dot(spin, scaled(moments, spin))) / 2;
        motion.rootInverseMoments = rootInverse(moments);
    }
    for (const Member& member : members_) {
        const Mechanism& mechanism = mechanisms_[member.mechanism];
        if (!(mechanism.kineticEnergy > 0)) continue;
        const double factor =
            std::sqrt(1 + std::clamp(mechanism.lostEnergy / mechanism.kineticEnergy, -kMostRepaid, kMostRepaid));
        Twist& velocity = problem.velocities[member.body];
        velocity = {mechanism.drift + factor * (velocity.linear - mechanism.drift), factor * velocity.angular};
    }
}

}  // namespace jostle
