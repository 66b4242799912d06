#include "engine/solver/joints/joint_rows.h"

#include <algorithm>

#include "engine/math/contact_frame.h"
#include "engine/model/sphere_on_sphere.h"
#include "engine/solver/joints/drive_rows.h"

namespace jostle {
namespace {

/// Anchors nearer than this [m] give no direction.
constexpr double kCoincident = 1e-12;

/// A rod under tension T is a sideways spring of K = T / length, too fast for the substep if it ends on a light body.
/// It is taken implicitly, as an added mass of h^2 K and as a drag. The drag fades out where h^2 K is under this share
/// of the bodies' mass. Mechanisms gives back the energy that they take.
constexpr double kResolvedShare = 0.05;

/// Holds a coordinate at zero that is now at `error`.
JOSTLE_PORTABLE RigidRow holding(const JointView& view, RigidRow row, double error) {
    row.offset = view.closingShare * error / view.pass.h;
    row.compliance = row.linear == Vec3{} ? view.angularGive : view.linearGive;
    return row;
}

JOSTLE_PORTABLE RigidRows pointRows(const JointView& view) {
    RigidRows link{{}, kIdentity, view.armA, view.armB, kIdentity, 0, {}};
    for (int k = 0; k < 3; ++k) {
        link.rows[k] = holding(view, linearRow(unitAlong(k), view.armA, view.armB), view.offset[k]);
    }
    return link;
}

JOSTLE_PORTABLE RigidRows lineRows(const JointView& view) {
    RigidRows link;
    link.arcA = view.armA + view.offset;
    link.arcB = view.armB;
    const Vec3& axis = view.axesA.column[0];
    const double sliding = linearRow(axis, link.arcA, link.arcB).rate(view.a.travel, view.b.travel);
    for (int k = 1; k < 3; ++k) {
        const Vec3& across = link.arcFrame.column[k] = view.axesA.column[k];
        link.rows[k] = holding(view, linearRow(across, link.arcA, link.arcB), dot(across, view.offset));
        // Coriolis: the axis turns while the anchor slides along it.
        link.rows[k].curve = view.pass.h * sliding * dot(cross(view.a.travel.angular, across), axis);
    }
    return link;
}

JOSTLE_PORTABLE RigidRows lengthRows(const JointView& view) {
    const Joint& joint = view.joint;
    const double length = norm(view.offset), h = view.pass.h;
    const Mat3 frame = contactFrame(view.direction());
    RigidRows link{{}, kIdentity, view.armA, view.armB, frame, 0, {}};
    for (int k = 0; k < 3; ++k) link.rows[k] = linearRow(frame.column[k], view.armA, view.armB);

    const double upper = joint.drive.limits.high;
    if (!joint.drive.any()) {
        link.rows[0] = holding(view, link.rows[0], length - joint.length);
        link.rodLength = length + view.closingShare * (joint.length - length);
    } else if (upper < HUGE_VAL) {
        link.rows[0] = limitRow(view, link.rows[0], upper - length, -1, view.state.guesses[0].x);
        link.rodLength = upper;
    } else {
        link.rows[0] = {};
    }

    const Vec3f& driven = view.state.guesses[kDrivePart];
    const double tension = -(view.state.guesses[0].x + driven.x + driven.y + driven.z);
    const bool taut = view.pass.followArcs && !view.pass.isProjection() && tension > 0 && length > kCoincident;
    const auto turnOf = [&](const RigidRow& row) {
        return taut ? h * row.rate(view.a.before, view.b.before) / length : 0;
    };
    // The tension of the rod's own whirling starts no vibration.
    const double added = taut ? h * h * tension / length : 0,
                 whirl = square(turnOf(link.rows[1])) + square(turnOf(link.rows[2]));
    const double unresolved = square(larger(0.0, added * view.inverseMass - whirl) / kResolvedShare);
    const double drag = unresolved / (unresolved + 1);
    for (RigidRow* row : {&link.rows[1], &link.rows[2]}) {
        row->role = RowRole::Aids;
        row->offset = (drag - 1) * row->rate(view.a.before, view.b.before);
        if (taut) {
            row->compliance = 1 / added;
        } else {
            row->low = row->high = 0;
        }
    }
    return link;
}

/// The tips of the two axes, as arms one lever long, stay together.
JOSTLE_PORTABLE RigidRows alignRows(const JointView& view) {
    const Vec3& axisA = view.axesA.column[0];
    RigidRows link;
    link.arcA = view.lever * axisA;
    link.arcB = view.lever * view.axisB;
    for (int k = 1; k < 3; ++k) {
        const Vec3& across = link.arcFrame.column[k] = view.axesA.column[k];
        const RigidRow row{{}, cross(axisA, across), cross(view.axisB, across), view.lever};
        link.rows[k] = holding(view, row, dot(across, view.axisB));
    }
    return link;
}

JOSTLE_PORTABLE RigidRows lockRows(const JointView& view) {
    const Vec3 error = toRotationVector(view.turn);
    RigidRows link;
    for (int k = 0; k < 3; ++k) link.rows[k] = holding(view, angularRow(view.axesA.column[k], view.lever), error[k]);
    return link;
}

/// The slip is made zero half way through the substep. At its start, rolling would lose energy in every one.
JOSTLE_PORTABLE RigidRows rollingRows(const JointView& view, const Vec3& armA, const Vec3& armB) {
    RigidRows link;
    if (view.pass.isProjection()) return link;
    const SphereContact contact = sphereContact(view.joint, {view.a.pose, view.a.travel}, {view.b.pose, view.b.travel});
    link.guessFrame = contact.frame;
    for (int k = 0; k < 2; ++k) {
        RigidRow& row = link.rows[k] = linearRow(contact.frame.column[k], armA, armB);
        row.curve = view.pass.h / 2 * dot(row.linear, contact.slipAcceleration);
        row.compliance = kSpeedRowGiveShare * view.linearGive;
    }
    return link;
}

JOSTLE_PORTABLE RigidRows rowsOf(const JointView& view, int part, const Vec3& toLoadPoint) {
    switch (partsOf(view.joint)[part]) {
        case JointPart::Point: return pointRows(view);
        case JointPart::Line: return lineRows(view);
        case JointPart::Length: return lengthRows(view);
        case JointPart::Align: return alignRows(view);
        case JointPart::Lock: return lockRows(view);
        case JointPart::Rolling:
            return rollingRows(view, view.armA + view.offset + toLoadPoint, view.armB + toLoadPoint);
        case JointPart::Limits: return limitRows(view, view.state.guesses[part]);
        case JointPart::Coupling: return couplingRows(view, view.state.guesses[part]);
        default: return view.pass.isProjection() ? RigidRows{} : driveRows(view, part);
    }
}

}  // namespace

JOSTLE_OUT_OF_LINE void JointView::place() {
    armA = rotate(a.pose.orientation, joint.anchorA);
    armB = rotate(b.pose.orientation, joint.anchorB);
    offset = (b.pose.position - a.pose.position) + (armB - armA);
    const Quat frameA = a.pose.orientation * joint.frameA, frameB = b.pose.orientation * joint.frameB;
    axesA = toMatrix(frameA);
    axisB = rotate(frameB, {1, 0, 0});
    turn = conjugate(frameA) * frameB;
}

JOSTLE_OUT_OF_LINE Vec3 JointView::direction() const {
    return norm(offset) > kCoincident ? normalized(offset) : axesA.column[2];
}

JOSTLE_OUT_OF_LINE RigidRows jointRows(const JointView& view, int part) {
    const Joint& joint = view.joint;
    const Vec3 toLoadPoint =
        joint.type == JointType::SphereOnSphere ? -joint.radiusB / joint.length * view.offset : Vec3{};
    RigidRows link = rowsOf(view, part, toLoadPoint);
    link.armB = view.armB + toLoadPoint;
    return link;
}

}  // namespace jostle
