#include "engine/solver/trees/tree_contacts.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/math/contact_frame.h"
#include "engine/math/spin.h"
#include "engine/solver/link_terms.h"
#include "engine/solver/trees/tree_terms.h"

namespace jostle {
namespace {

constexpr double kSmallGap = 1e-4;  ///< [m]

/// The points of a loaded face bear load across a gap of up to so many dead bands. To close it, a body in a grip would
/// have to slip. It would jam on two opposite corners instead, and turn about them.
constexpr double kHeldBands = 10;

constexpr float kSameFace = 1e-4F;  ///< Between two normals [rad].

/// Points with another normal, such as those that look ahead of a fast pair, would wedge the body if they were held
/// too.
bool faceIsLoaded(std::span<const Contact> contacts, int index) {
    const auto inPair = [&](int i) { return contacts[i].a == contacts[index].a && contacts[i].b == contacts[index].b; };
    for (const int way : {-1, 1}) {
        for (int i = index; i >= 0 && i < sizeOf(contacts) && inPair(i); i += way) {
            if (contacts[i].force != Vec3f{} && norm(contacts[i].normal - contacts[index].normal) < kSameFace)
                return true;
        }
    }
    return false;
}

/// The hand's for what it holds. Otherwise the slower of the two, so none for a wheel on the ground.
Vec3 commonSpin(const Bodies& bodies, const Contact& contact) {
    const auto spinOf = [&](BodyIndex body) {
        return bodies.problem.velocities[body].angular + cast<double>(bodies.motions[body].spinChange);
    };
    const Vec3 a = spinOf(contact.a), b = spinOf(contact.b);
    if (spinAlike(a, b)) return bodies.problem.inTree(contact.a) ? a : b;
    return squaredNorm(a) < squaredNorm(b) ? a : b;
}

/// The contact with its normal and its last force turned on with the bodies, to the start of this substep.
Contact turnedOn(const Bodies& bodies, Contact contact, double h) {
    const Vec3 spin = commonSpin(bodies, contact);
    contact.normal = cast<float>(rotate(fromRotationVector(bodies.elapsed * spin), cast<double>(contact.normal)));
    contact.force = cast<float>(rotate(fromRotationVector(h * spin), cast<double>(contact.force)));
    return contact;
}

/// With both arms reaching to one point, if the gap is small. Two points would circle each other in a hand that turns,
/// and friction would wind up against that.
ContactGeometry locateAtOnePoint(const Bodies& bodies, const Contact& contact) {
    ContactGeometry at = bodies.locate(contact);
    const Vec3 half = std::clamp(at.gap - contact.gapOffset, -kSmallGap, kSmallGap) / 2 * at.normal;
    at.armA += half;
    at.armB -= half;
    return at;
}

/// Two bodies that turn as one must follow the chord between their centres and not the tangent, or what a swinging
/// gripper holds would creep out of it. This is the difference, for b relative to a.
Vec3 chordOf(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    return chordLessTangent(commonSpin(bodies, contact), at.armB - at.armA, h);
}

/// Of b's point relative to a's, over the substep, if no lasting contact acts.
Vec3 travelVelocity(const Bodies& bodies, const Contact& contact, const ContactGeometry& at, double h) {
    return pointVelocity(bodies.motions[contact.b].travel, at.armB) -
           pointVelocity(bodies.motions[contact.a].travel, at.armA) + chordOf(bodies, contact, at, h);
}

/// The speed at which the contact may close; negative for a bounce, which comes in the substep in which it would touch.
double allowedSpeed(const Bodies& bodies, int index, const ContactGeometry& at, const Pass& pass) {
    const Contact& contact = bodies.problem.contacts[index];
    const double gap = pass.isProjection() ? bodies.gapToProject(contact, at.gap) : at.gap;
    const bool loaded = contact.force != Vec3f{};
    const bool held = !pass.isProjection() && gap > 0 && gap < kHeldBands * pass.law.deadBand &&
                      faceIsLoaded(bodies.problem.contacts, index);
    const double allowed = held ? 0 : pass.law.allowance(gap, loaded) / pass.h;
    if (pass.isProjection() || contact.restitution == 0) return allowed;
    const double closing = dot(at.normal, pointVelocity(bodies.velocityBefore(contact.a, pass.h), at.armA) -
                                              pointVelocity(bodies.velocityBefore(contact.b, pass.h), at.armB));
    const double soon = closing + pass.h * norm(bodies.problem.gravity);
    return closing > pass.bounce.of(contact) && soon > allowed
               ? -bodies.problem.restitutionOf(contact, closing) * closing
               : allowed;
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
    const Contact contact = turnedOn(context.bodies, problem.contacts[source.index], pass.h);
    const ContactGeometry at = locateAtOnePoint(context.bodies, contact);
    const Mat3 frame = contactFrame(at.normal);
    writeBodyTerms(context, source, rowsAt(frame, at.armA, -1), rowsAt(frame, at.armB, 1), terms);
    link.kind = sweep::LinkKind::Cone;
    link.termCount = static_cast<int>(terms.size());
    link.friction = contact.friction;
    link.arcFrame = cast<float>(frame);

    const Mat3 response = responseOf(terms);
    if (response.column[0].x < lockedResponse(problem, source)) {
        // The joints carry whatever presses here, and it is left open.
        for (sweep::Term& term : terms) term = {{}, term.segment, {}};
        link.bias = {1, 0, 0};
        link.response = coneResponse(pass.friction, kIdentity);
        return {};
    }
    link.response = coneResponse(pass.friction, response);
    const Vec3 speeds =
        pass.isProjection() ? Vec3{} : frame.transposedTimes(travelVelocity(context.bodies, contact, at, pass.h));
    link.bias = cast<float>(speeds + Vec3{allowedSpeed(context.bodies, source.index, at, pass), 0, 0});
    return pass.warmStart ? cast<float>(pass.h * frame.transposedTimes(cast<double>(contact.force))) : Vec3f{};
}

// A lone body's velocity is its chord already. A link's is the tangent at the chord's end, an arc further on.
Vec3 lastTravelVelocity(const SolveContext& context, const Contact& contact, const ContactGeometry& at, double h) {
    const auto travelOf = [&](BodyIndex body) {
        Twist travel = context.bodies.velocityBefore(body, h);
        if (const TreeBlock* tree = context.treeOf(body))
            add(travel, -1, tree->arcOf(context.problem().forest->placeOfBody(body).link));
        return travel;
    };
    return pointVelocity(travelOf(contact.b), at.armB) - pointVelocity(travelOf(contact.a), at.armA) -
           chordOf(context.bodies, contact, at, h);
}

}  // namespace jostle
