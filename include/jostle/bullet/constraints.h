// Bullet's constraints for the optimizer. Every kind, your own included, can give its rows. Where some of those only
// hold a ball joint, a hinge, a slider or a weld together, jostle's own joint takes their place, as it follows arcs.
// Limits, motors and springs stay Bullet's rows, and so mean what they do in Bullet.
#pragma once

#include <jostle/bullet/convert.h>
#include <jostle/optimizer.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace jostle::v1::bullet_detail {

inline JostleJoint jointBetween(int type, const btTransform& frameA, const btTransform& frameB) {
    JostleJoint joint;
    joint.type = type;
    joint.frameA = fromBullet(frameA);
    joint.frameB = fromBullet(frameB);
    return joint;
}

template <class SixDof>
std::optional<JostleJoint> jointOfSixDof(SixDof& joint) {
    const auto& travel = *joint.getTranslationalLimitMotor();
    if (!travel.m_lowerLimit.isZero() || !travel.m_upperLimit.isZero()) return std::nullopt;
    bool welded = true;
    for (int axis = 0; axis < 3; ++axis) {
        const auto& turn = *joint.getRotationalLimitMotor(axis);
        welded = welded && turn.m_loLimit == 0 && turn.m_hiLimit == 0;
    }
    return jointBetween(welded ? JOSTLE_JOINT_FIXED : JOSTLE_JOINT_BALL, joint.getFrameOffsetA(),
                        joint.getFrameOffsetB());
}

/// The joint that forbids what the constraint always does, if there is one. It lacks its id and its bodies.
inline std::optional<JostleJoint> jointOf(btTypedConstraint& constraint) {
    switch (constraint.getConstraintType()) {
        case POINT2POINT_CONSTRAINT_TYPE: {
            const auto& point = static_cast<btPoint2PointConstraint&>(constraint);
            const btMatrix3x3& level = btMatrix3x3::getIdentity();
            return jointBetween(JOSTLE_JOINT_BALL, btTransform(level, point.getPivotInA()),
                                btTransform(level, point.getPivotInB()));
        }
        case HINGE_CONSTRAINT_TYPE: {
            auto& hinge = static_cast<btHingeConstraint&>(constraint);
            if (hinge.getAngularOnly()) return std::nullopt;
            const btTransform xToZ(btMatrix3x3(0, 1, 0, 0, 0, 1, 1, 0, 0));
            return jointBetween(JOSTLE_JOINT_HINGE, hinge.getAFrame() * xToZ, hinge.getBFrame() * xToZ);
        }
        case CONETWIST_CONSTRAINT_TYPE: {
            const auto& cone = static_cast<btConeTwistConstraint&>(constraint);
            return jointBetween(JOSTLE_JOINT_BALL, cone.getAFrame(), cone.getBFrame());
        }
        case SLIDER_CONSTRAINT_TYPE: {
            auto& slider = static_cast<btSliderConstraint&>(constraint);
            if (slider.getLowerAngLimit() != 0 || slider.getUpperAngLimit() != 0) return std::nullopt;
            return jointBetween(JOSTLE_JOINT_SLIDER, slider.getFrameOffsetA(), slider.getFrameOffsetB());
        }
        case D6_CONSTRAINT_TYPE:
        case D6_SPRING_CONSTRAINT_TYPE: return jointOfSixDof(static_cast<btGeneric6DofConstraint&>(constraint));
        case D6_SPRING_2_CONSTRAINT_TYPE:
            return jointOfSixDof(static_cast<btGeneric6DofSpring2Constraint&>(constraint));
        default: return std::nullopt;
    }
}

/// Whether the joint does the row's work. `axis` is the joint's, in the world.
inline bool replaces(const JostleJoint& joint, const btVector3& axis, const JostleRow& row) {
    const btVector3 linear = toBullet(row.linear);
    const auto isAcross = [&](const btVector3& way) { return 2 * btFabs(way.dot(axis)) < way.length(); };
    switch (joint.type) {
        case JOSTLE_JOINT_BALL: return !linear.isZero();
        case JOSTLE_JOINT_HINGE: return !linear.isZero() || isAcross(toBullet(row.angularA));
        case JOSTLE_JOINT_SLIDER: return linear.isZero() || isAcross(linear);
        default: return true;
    }
}

inline bool isRigid(const JostleRow& row) {
    return row.softness == 0 && row.low == -kUnlimited && row.high == kUnlimited;
}

/// How fast a unit of impulse changes the row's rate.
inline btScalar responseOf(const JostleRow& row, const btRigidBody& a, const btRigidBody& b) {
    const btVector3 turnA = toBullet(row.angularA), turnB = toBullet(row.angularB);
    return (a.getInvMass() + b.getInvMass()) * toBullet(row.linear).length2() +
           turnA.dot(a.getInvInertiaTensorWorld() * turnA) + turnB.dot(b.getInvInertiaTensorWorld() * turnB);
}

/// What a constraint writes of one row.
struct BulletRow {
    btVector3 linearA{0, 0, 0}, angularA{0, 0, 0}, linearB{0, 0, 0}, angularB{0, 0, 0};
    btScalar target = 0, cfm = 0, low = -SIMD_INFINITY, high = SIMD_INFINITY;
};

/// Replaces `rows` with the constraint's. Each one's effect on Bullet's body B is its impulse.
inline void askForRows(btTypedConstraint& constraint, const btContactSolverInfo& info, std::vector<BulletRow>& rows) {
    btTypedConstraint::btConstraintInfo1 size{};
    constraint.buildJacobian();
    constraint.getInfo1(&size);
    BulletRow fresh;
    fresh.cfm = info.m_globalCfm;
    rows.assign(size.m_numConstraintRows, fresh);
    if (rows.empty()) return;
    btTypedConstraint::btConstraintInfo2 places{};
    places.fps = 1 / info.m_timeStep;
    places.erp = info.m_erp;
    places.m_J1linearAxis = rows[0].linearA;
    places.m_J1angularAxis = rows[0].angularA;
    places.m_J2linearAxis = rows[0].linearB;
    places.m_J2angularAxis = rows[0].angularB;
    places.rowskip = sizeof(BulletRow) / sizeof(btScalar);
    places.m_constraintError = &rows[0].target;
    places.cfm = &rows[0].cfm;
    places.m_lowerLimit = &rows[0].low;
    places.m_upperLimit = &rows[0].high;
    places.m_numIterations = info.m_numIterations;
    places.m_damping = info.m_damping;
    constraint.getInfo2(&places);
}

/// Where a constraint's joint and rows lie in the frame.
struct ConstraintParts {
    btTypedConstraint* constraint = nullptr;
    std::optional<std::size_t> joint;
    std::size_t firstRow = 0, endRow = 0;
};

/// `a` and `b` are its bodies' places in the frame. `scratch` only saves memory.
inline ConstraintParts addConstraint(btTypedConstraint& constraint, int a, int b, const btContactSolverInfo& info,
                                     std::vector<BulletRow>& scratch, Frame& frame) {
    const btRigidBody &bodyA = constraint.getRigidBodyA(), &bodyB = constraint.getRigidBodyB();
    const auto bound = [&](btScalar limit) {
        const btScalar breaking = constraint.getBreakingImpulseThreshold();
        limit = btClamped(limit, -breaking, breaking);
        return btFabs(limit) >= btScalar(BT_LARGE_FLOAT) ? std::copysign(kUnlimited, limit) : limit;
    };
    ConstraintParts parts{&constraint, std::nullopt, frame.rows.size(), 0};
    askForRows(constraint, info, scratch);
    for (std::size_t i = 0; i < scratch.size(); ++i) {
        const BulletRow& given = scratch[i];
        // Rows come and go with the limits, so a warm start holds only while their number does.
        JostleRow row{idOf(&constraint, scratch.size() << 8U | i),
                      a,
                      b,
                      fromBullet(-given.linearA),
                      fromBullet(-given.angularA),
                      fromBullet(given.angularB),
                      given.target,
                      bound(btMin(given.low, given.high)),
                      bound(given.high)};
        const btScalar response = responseOf(row, bodyA, bodyB);
        row.softness = btMax(given.cfm, btScalar(0)) * response;
        if (response > 0) frame.rows.push_back(row);
    }

    if (std::optional<JostleJoint> joint = jointOf(constraint)) {
        const btVector3 axis = (bodyA.getWorldTransform() * toBullet(joint->frameA)).getBasis().getColumn(0);
        const auto isReplaced = [&](const JostleRow& row) { return replaces(*joint, axis, row); };
        const auto first = frame.rows.begin() + static_cast<std::ptrdiff_t>(parts.firstRow);
        // One that is soft, or can break, stays as Bullet has it.
        if (std::all_of(first, frame.rows.end(),
                        [&](const JostleRow& row) { return !isReplaced(row) || isRigid(row); })) {
            frame.rows.erase(std::remove_if(first, frame.rows.end(), isReplaced), frame.rows.end());
            joint->id = idOf(&constraint, joint->type);
            joint->a = a;
            joint->b = b;
            parts.joint = frame.joints.size();
            frame.joints.push_back(*joint);
        }
    }
    parts.endRow = frame.rows.size();
    return parts;
}

/// Gives the constraint its feedback and its largest impulse, and breaks it if that is too large. Its bodies must be
/// where the step began.
inline void reportTo(const ConstraintParts& parts, const Frame& frame, const JostleResult& result) {
    // The optimizer comes no nearer to a bound than this share of it.
    constexpr btScalar kAtBound = 0.995F;
    btTypedConstraint& constraint = *parts.constraint;
    btVector3 onB(0, 0, 0), turnA(0, 0, 0), turnB(0, 0, 0);
    btScalar largest = 0;
    if (parts.joint) {
        const btTransform &a = constraint.getRigidBodyA().getWorldTransform(),
                          &b = constraint.getRigidBodyB().getWorldTransform();
        const btVector3 anchor = b * toBullet(frame.joints[*parts.joint].frameB.position);
        const btVector3 twist = toBullet(result.joints[*parts.joint].angularImpulse);
        onB = toBullet(result.joints[*parts.joint].impulse);
        turnA = -twist - (anchor - a.getOrigin()).cross(onB);
        turnB = twist + (anchor - b.getOrigin()).cross(onB);
        largest = btMax(onB.length(), twist.length());
    }
    for (std::size_t i = parts.firstRow; i < parts.endRow; ++i) {
        const auto impulse = static_cast<btScalar>(result.rows[i].impulse);
        onB += impulse * toBullet(frame.rows[i].linear);
        turnA -= impulse * toBullet(frame.rows[i].angularA);
        turnB += impulse * toBullet(frame.rows[i].angularB);
        largest = btMax(largest, btFabs(impulse));
    }
    constraint.internalSetAppliedImpulse(largest);
    if (largest >= kAtBound * constraint.getBreakingImpulseThreshold()) constraint.setEnabled(false);
    if (btJointFeedback* feedback = constraint.getJointFeedback()) {
        const auto perSecond = static_cast<btScalar>(1 / frame.timeStep);
        feedback->m_appliedForceBodyA = -perSecond * onB;
        feedback->m_appliedForceBodyB = perSecond * onB;
        feedback->m_appliedTorqueBodyA = perSecond * turnA;
        feedback->m_appliedTorqueBodyB = perSecond * turnB;
    }
}

}  // namespace jostle::v1::bullet_detail
