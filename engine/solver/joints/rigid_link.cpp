#include "engine/solver/joints/rigid_link.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/base/portable_algorithms.h"
#include "engine/model/joint_geometry.h"
#include "engine/solver/joints/friction_rows.h"
#include "engine/solver/joints/joint_rows.h"
#include "engine/solver/link_terms.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle {
namespace {

/// Joints that form a tree can always be met, and need next to no give. Give takes energy from a load that turns.
constexpr double kTreeGiveShare = 0.01;

/// A tree's arcs are only forecast, so a joint that closes a loop on one has an error to undo in every substep.
constexpr double kClosingShareOnTree = 0.2;

/// A row's compliance, if it has any, stays within this factor of its bodies' response. A softer row has no effect that
/// a float could hold, and a stiffer one would spoil Newton's factor.
constexpr double kComplianceRange = 1e11;

/// The interior-point solve comes no nearer to a bound than about this share of it.
constexpr double kAtEffortLimit = 0.999;

/// `locked` is the response under which a tree's joints leave a row no motion, and 0 for rows on no tree.
JOSTLE_PORTABLE float complianceOf(const RigidRow& row, double response, double locked) {
    if (row.compliance == 0) return static_cast<float>(response < locked ? locked : 0);
    response = larger(response, locked);
    return static_cast<float>(
        clamped(row.compliance * square(row.lever), response / kComplianceRange, response * kComplianceRange));
}

JOSTLE_PORTABLE RigidEnd endOf(const SolveContext& context, BodyIndex body, const Pass& pass) {
    if (body == kWorld) return {};
    const Bodies& bodies = context.bodies;
    if (pass.isProjection()) return {bodies.poseOf(body), {}, {}};
    return {bodies.poseOf(body), bodies.velocityBefore(body, pass.h), bodies.motions[body].travel};
}

JOSTLE_PORTABLE JointView viewOf(const SolveContext& context, const LinkSource& source, const Pass& pass,
                                 const RigidEnd& a, const RigidEnd& b) {
    const Problem& problem = context.problem();
    const bool couples = partsOf(problem.joints[source.index])[source.part] == JointPart::Coupling;
    const double give = (source.islandHasLoop || couples ? 1 : kTreeGiveShare) * pass.jointGive / source.islandMass;
    JointView view{problem.joints[source.index],
                   problem.jointStates[source.index],
                   pass,
                   a,
                   b,
                   source.lever,
                   problem.inverseMassOf(source.a) + problem.inverseMassOf(source.b),
                   give,
                   give / square(source.islandReach),
                   context.bodies.elapsed,
                   problem.isCoordinate(source.index)};
    const bool onTree = problem.inTree(source.a) || problem.inTree(source.b);
    view.closingShare = onTree && pass.followArcs && !pass.isProjection() ? kClosingShareOnTree : pass.jointShare;
#ifndef __CUDA_ARCH__
    if (couples) {
        const auto [tree, link] = problem.forest->placeOfJoint(view.joint.coupling.leader);
        view.leaderPosition = context.trees[tree].positionOf(link);
    }
#endif
    view.place();
    return view;
}

/// It has no position, so a projection only keeps it as it is, and only if it is rigid. It gives as a joint does.
JOSTLE_PORTABLE RigidRows givenRows(const GivenRow& given, const LinkSource& source, const Pass& pass) {
    RigidRows link;
    const bool rigid = given.softness == 0 && given.low == -HUGE_VAL && given.high == HUGE_VAL;
    if (pass.isProjection() && !rigid) return link;
    RigidRow& row = link.rows[0] = {given.linear, given.turnA, given.turnB, given.linear == Vec3{} ? source.lever : 1};
    const double give = kTreeGiveShare * pass.jointGive / (source.islandMass * square(row.lever));
    row.compliance = std::max(give, given.softness / pass.h);
    row.offset = pass.isProjection() ? 0 : -given.target;
    row.low = given.low;
    row.high = given.high;
    row.role = rigid ? RowRole::Holds : RowRole::Motor;
    return link;
}

JOSTLE_PORTABLE sweep::Arc arcOf(const Motion& motion, const Vec3& spin, const Vec3& signedArm, double h) {
    const auto axis = [&](int k) { return cast<float>(h * motion.rootInverseMoments[k] * motion.rotation.column[k]); };
    return {cast<float>(signedArm / h), cast<float>(h * spin), {{axis(0), axis(1), axis(2)}}};
}

/// Writes the terms of the bodies that move. The solver follows the arcs of those that are in no tree. Returns what the
/// arcs of the others add to the rows' speeds.
JOSTLE_PORTABLE Vec3 writeTerms(const SolveContext& context, const LinkSource& source, const RigidRows& link,
                                const std::array<RigidEnd, 2>& ends, const Pass& pass, std::span<sweep::Term> terms) {
    const Problem& problem = context.problem();
    BodyRows onA, onB;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link.rows[k];
        onA[k] = {-row.lever * row.linear, -row.lever * row.turnA};
        onB[k] = {row.lever * row.linear, row.lever * row.turnB};
    }
    if (!problem.inTree(source.a) && !problem.inTree(source.b)) {
        const auto termOf = [&](BodyIndex body, const BodyRows& rows) {
            return loneTerm(context.bodies.motions[body], context.tables.segment[body], rows);
        };
        if (problem.moves(source.a)) terms.front() = termOf(source.a, onA);
        if (problem.moves(source.b)) terms.back() = termOf(source.b, onB);
    } else {
#ifndef __CUDA_ARCH__
        writeBodyTerms(context, source, onA, onB, terms);
#endif
    }

    Vec3 knownArcs;
    for (int side = 0; side < 2; ++side) {
        const BodyIndex body = side == 0 ? source.a : source.b;
        if (body == kWorld) continue;
        const Vec3 spin = problem.inTree(body)
                              ? ends[side].before.angular + cast<double>(context.bodies.motions[body].spinChange)
                              : ends[side].travel.angular;
        const sweep::Arc arc = arcOf(context.bodies.motions[body], spin, side == 0 ? -link.arcA : link.arcB, pass.h);
        if (problem.moves(body) && !problem.inTree(body)) {
            (side == 0 ? terms.front() : terms.back()).arc = arc;
        } else {
            knownArcs += sweep::arcSpeed(arc, Vec3{});
        }
    }
    return link.arcFrame.transposedTimes(knownArcs);
}

/// Fills in the rows' bounds and compliances, and what a sweep needs to solve them.
JOSTLE_PORTABLE void writeLaw(const RigidRows& rigid, double h, double locked, std::span<const sweep::Term> terms,
                              sweep::Link& link) {
    Mat3 response = responseOf(terms);
    link.coupling = cast<float>(response);
    bool bounded = false;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = rigid.rows[k];
        const bool used = row.lever > 0;
        double& diagonal = response.column[k][k];
        link.compliance[k] = used ? complianceOf(row, diagonal, locked) : 1;
        diagonal += link.compliance[k];
        link.low[k] = used ? static_cast<float>(row.low * h / row.lever) : 0;
        link.high[k] = used ? static_cast<float>(row.high * h / row.lever) : 0;
        link.forbids[k] = used && (row.role == RowRole::Holds || row.role == RowRole::Brakes);
        bounded |= used && (row.low > -HUGE_VAL || row.high < HUGE_VAL);
    }
    link.kind = bounded ? sweep::LinkKind::Bounded : sweep::LinkKind::Equality;
    link.mass = bounded ? Matrix3<float>{} : cast<float>(symmetricInverse(response));
}

/// Brings a hinge's angle up to date, after `h` seconds at the relative `spin`.
JOSTLE_PORTABLE void countTurns(const Bodies& bodies, int index, const Vec3& spin, double h) {
    const Joint& joint = bodies.problem.joints[index];
    if (joint.type != JointType::Hinge) return;
    const auto frameOf = [&](BodyIndex body, const Quat& frame) {
        return body == kWorld ? frame : bodies.poseOf(body).orientation * frame;
    };
    const Quat frameA = frameOf(joint.a, joint.frameA), turn = conjugate(frameA) * frameOf(joint.b, joint.frameB);
    double& angle = bodies.problem.jointStates[index].angle;
    angle = unwrapped(twistOf(turn), angle + h * dot(rotate(frameA, {1, 0, 0}), spin));
}

/// The other end of a coupling's effort.
JOSTLE_PORTABLE void bookOnLeader(const Bodies& bodies, const Coupling& coupling, double effort) {
    const Joint& leader = bodies.problem.joints[coupling.leader];
    const Quat frame = leader.a == kWorld ? leader.frameA : bodies.poseOf(leader.a).orientation * leader.frameA;
    JointState& state = bodies.problem.jointStates[coupling.leader];
    (leader.type == JointType::Slider ? state.force : state.torque) -= rotate(frame, {coupling.ratio * effort, 0, 0});
}

}  // namespace

JOSTLE_OUT_OF_LINE Vec3f RigidLink::pack(const SolveContext& context, const LinkSource& source, const Pass& pass,
                                         sweep::Link& link, std::span<sweep::Term> terms) {
    const Problem& problem = context.problem();
    const std::array ends{endOf(context, source.a, pass), endOf(context, source.b, pass)};
    const RigidEnd &a = ends[0], &b = ends[1];
    Vec3f guess;
    coordinates_.reset();
    if (source.isJoint()) {
        const JointView view = viewOf(context, source, pass, a, b);
        link_ = jointRows(view, source.part);
#ifndef __CUDA_ARCH__
        if (view.isCoordinate) coordinates_.emplace(context, source, view, link_);
#endif
        guess = problem.jointStates[source.index].guesses[source.part];
    } else if (source.kind == LinkSource::Kind::GivenRow) {
        link_ = givenRows(problem.rows[source.index], source, pass);
        guess.x = static_cast<float>(problem.rows[source.index].effort);
    } else {
        const Resistance& resistance = problem.resistances[source.index];
        link_ = pass.isProjection() ? RigidRows{}
                                    : resistanceRows(resistance, problem.contacts, a, b, source.lever, pass.h);
        guess = resistance.torque;
    }

    link.termCount = sizeOf(terms);
    link.followsArcs = pass.followArcs && (link_.arcA != Vec3{} || link_.arcB != Vec3{} || link_.rodLength > 0);
    link.arcFrame = cast<float>(link_.arcFrame);
    link.bend = link_.rodLength > 0 ? static_cast<float>(pass.h / link_.rodLength) : 0;
    Vec3 knownArcs, freeRates;
    double locked = 0;
    if (!coordinates_) {
        knownArcs = writeTerms(context, source, link_, ends, pass, terms);
        ratesBefore_ = ratesOf(a.before, b.before);
        freeRates = ratesOf(a.travel, b.travel);
#ifndef __CUDA_ARCH__
        locked = lockedResponse(problem, source);
#endif
    } else {
#ifndef __CUDA_ARCH__
        coordinates_->writeTerms(context, link_, terms);
        ratesBefore_ = coordinates_->lastRates(problem);
        if (!pass.isProjection()) freeRates = coordinates_->rates(context);
#endif
    }
    writeLaw(link_, pass.h, locked, terms, link);

    const Vec3 efforts = pass.warmStart ? link_.guessFrame.transposedTimes(cast<double>(guess)) : Vec3{};
    Vec3f impulse;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link_.rows[k];
        const double speed = row.lever * (freeRates[k] + row.curve + row.offset);
        link.bias[k] = static_cast<float>(row.lever > 0 && pass.followArcs ? speed + knownArcs[k] : speed);
        link.sideOffset[k] = static_cast<float>(row.offset);
        if (row.lever == 0) {
            link.arcFrame.column[k] = {};
        } else {
            impulse[k] = clamped(static_cast<float>(efforts[k] * pass.h / row.lever), link.low[k], link.high[k]);
        }
    }
    return impulse;
}

JOSTLE_OUT_OF_LINE void RigidLink::unpack(const Problem& problem, const LinkSource& source, const Vec3f& impulse,
                                          double h, bool acts) {
    Vec3 efforts;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link_.rows[k];
        efforts[k] = clamped(impulse[k] * row.lever / h, row.low, row.high);
    }
    if (acts) efforts_ = efforts;
    if (source.kind == LinkSource::Kind::GivenRow) {
        problem.rows[source.index].effort = efforts.x;
        if (acts) problem.rows[source.index].impulse += efforts.x * h;
        return;
    }
    (source.isJoint() ? problem.jointStates[source.index].guesses[source.part]
                      : problem.resistances[source.index].torque) = cast<float>(link_.guessFrame * efforts);
}

JOSTLE_OUT_OF_LINE Vec3 RigidLink::ratesOf(const Twist& a, const Twist& b) const {
    return {link_.rows[0].rate(a, b), link_.rows[1].rate(a, b), link_.rows[2].rate(a, b)};
}

JOSTLE_OUT_OF_LINE double RigidLink::aidLoss(const Twist& a, const Twist& b, double h) const {
    double loss = 0;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link_.rows[k];
        if (row.role == RowRole::Aids) loss -= efforts_[k] * h * (ratesBefore_[k] + row.rate(a, b)) / 2;
    }
    return loss;
}

JOSTLE_OUT_OF_LINE double RigidLink::book(const SolveContext& context, const LinkSource& source, double h,
                                          double share) const {
    const Problem& problem = context.problem();
    const auto velocityOf = [&](BodyIndex body) { return body == kWorld ? Twist{} : problem.velocities[body]; };
    const Twist a = velocityOf(source.a), b = velocityOf(source.b);
    if (source.isJoint()) {
        Vec3 rates = ratesOf(a, b);
#ifndef __CUDA_ARCH__
        if (coordinates_) rates = coordinates_->rates(context);
#endif
        bookJoint(problem.joints[source.index], rates, h, share, problem.jointStates[source.index]);
        if (partsOf(problem.joints[source.index])[source.part] == JointPart::Coupling) {
            bookOnLeader(context.bodies, problem.joints[source.index].coupling, share * (efforts_.x + efforts_.y));
        }
        if (source.part == 0) countTurns(context.bodies, source.index, b.angular - a.angular, h);
        return 0;
    }
    if (source.kind == LinkSource::Kind::GivenRow) return 0;
    const Twist drivenA = problem.moves(source.a) ? Twist{} : a, drivenB = problem.moves(source.b) ? Twist{} : b;
    double loss = 0;
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link_.rows[k];
        loss -= efforts_[k] * h * ((ratesBefore_[k] + row.rate(a, b)) / 2 - row.rate(drivenA, drivenB));
    }
    return loss;
}

JOSTLE_OUT_OF_LINE void RigidLink::bookJoint(const Joint& joint, const Vec3& rates, double h, double share,
                                             JointState& state) const {
    for (int k = 0; k < 3; ++k) {
        const RigidRow& row = link_.rows[k];
        const double rate = rates[k], moved = h * (ratesBefore_[k] + rate) / 2;
        state.force += share * efforts_[k] * row.linear;
        state.torque += share * efforts_[k] * (row.turnB - cross(link_.armB, row.linear));
        if (row.role == RowRole::Brakes) state.loss -= efforts_[k] * moved;
        if (row.role == RowRole::Spring) state.loss += joint.drive.spring.damping * (rate + row.curve) * moved;
        if (row.role == RowRole::Motor) {
            state.motorEffort[k] += share * efforts_[k];
            state.saturated |= row.low < row.high && std::fabs(efforts_[k]) >= kAtEffortLimit * row.high;
            state.motorWork += efforts_[k] * moved;
        }
    }
}

JOSTLE_OUT_OF_LINE bool passesLimit(const SolveContext& context, const LinkSource& source, const Pass& projection,
                                    double slack) {
    const Problem& problem = context.problem();
    if (!source.isJoint() || !problem.joints[source.index].drive.any()) return false;
    const JointPart part = partsOf(problem.joints[source.index])[source.part];
    if (part != JointPart::Limits && part != JointPart::Length) return false;
    const JointView view =
        viewOf(context, source, projection, endOf(context, source.a, projection), endOf(context, source.b, projection));
    return anyOf(jointRows(view, source.part).rows, [&](const RigidRow& row) {
        return row.role == RowRole::Brakes && (row.low == 0 ? -row.offset : row.offset) * row.lever > slack;
    });
}

}  // namespace jostle
