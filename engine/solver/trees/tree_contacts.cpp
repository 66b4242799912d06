#include "engine/solver/trees/tree_contacts.h"

#include "engine/math/contact_frame.h"
#include "engine/solver/link_terms.h"
#include "engine/solver/trees/tree_terms.h"

namespace jostle {
namespace {

/// A direction is locked if the joints leave it less than this share of the free bodies' response.
constexpr double kLockedShare = 1e-10;

/// Of b's point relative to a's, over the substep, if no lasting contact acts. Two bodies that turn as one must follow
/// the chord between their centres and not the tangent, or what a swinging gripper holds would creep out of it.
Vec3 travelVelocity(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    const Vec3 &spinA = bodies.problem.velocities[contact.a].angular,
               &spinB = bodies.problem.velocities[contact.b].angular;
    const Vec3& spin = squaredNorm(spinA) < squaredNorm(spinB) ? spinA : spinB;
    const Vec3 arm = at.armB - at.armA;
    return pointVelocity(bodies.motions[contact.b].travel, at.armB) -
           pointVelocity(bodies.motions[contact.a].travel, at.armA) +
           (rotate(fromRotationVector(h * spin), arm) - arm) / h - cross(spin, arm);
}

/// The speed at which the contact may close; negative for a bounce, which comes in the substep in which it would touch.
double allowedSpeed(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, const Pass& pass) {
    const double gap = pass.isProjection() ? bodies.gapToProject(contact, at.gap) : at.gap;
    const double allowed = pass.law.allowance(gap, contact.force != Vec3f{}) / pass.h;
    if (pass.isProjection() || contact.restitution == 0) return allowed;
    const double closing = dot(at.normal, pointVelocity(bodies.velocityBefore(contact.a, pass.h), at.armA) -
                                              pointVelocity(bodies.velocityBefore(contact.b, pass.h), at.armB));
    const double soon = closing + pass.h * norm(bodies.problem.gravity);
    return closing > pass.bounce.of(contact) && soon > allowed ? -contact.restitution * closing : allowed;
}

BodyRows rowsAt(const Mat3& frame, const Vec3& arm, double sign) {
    BodyRows rows;
    for (int k = 0; k < 3; ++k) rows[k] = {sign * frame.column[k], sign * cross(arm, frame.column[k])};
    return rows;
}

}  // namespace

Vec3f packTreeContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                      std::span<sweep::Term> terms) {
    const Problem& problem = context.problem();
    const Contact& contact = problem.contacts[source.index];
    const ContactGeometry at = context.bodies.locate(contact);
    const Mat3 frame = contactFrame(at.normal);
    writeBodyTerms(context, source, rowsAt(frame, at.armA, -1), rowsAt(frame, at.armB, 1), terms);
    link.kind = sweep::LinkKind::Cone;
    link.termCount = static_cast<int>(terms.size());
    link.friction = contact.friction;

    const Mat3 response = responseOf(terms);
    const double least = kLockedShare * (problem.inverseMassOf(contact.a) + problem.inverseMassOf(contact.b));
    if (response.column[0].x < least) {  // The joints carry whatever presses here, and it is left open.
        for (sweep::Term& term : terms) term = {{}, term.segment, {}};
        link.bias = {1, 0, 0};
        link.response = coneResponse(pass.friction, kIdentity);
        return {};
    }
    link.response = coneResponse(pass.friction, response);
    const Vec3 speeds =
        pass.isProjection() ? Vec3{} : frame.transposedTimes(travelVelocity(context.bodies, contact, at, pass.h));
    link.bias = cast<float>(speeds + Vec3{allowedSpeed(context.bodies, contact, at, pass), 0, 0});
    return pass.warmStart ? cast<float>(pass.h * frame.transposedTimes(cast<double>(contact.force))) : Vec3f{};
}

Vec3f treeContactForce(const Contact& contact, const Vec3f& impulse, double h) {
    return cast<float>(contactFrame(cast<double>(contact.normal)) * (cast<double>(impulse) / h));
}

}  // namespace jostle
