#include "engine/solver/link_rows.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/math/contact_frame.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle {
namespace {

/// One end of a link, in the world frame.
struct EndPoint {
    Vec3 position;  ///< On a block, its displacement so far.
    Vec3 arm;       ///< On a rigid body, from its centre of mass.
    Vec3 velocity;
};

EndPoint rigidEnd(const SolveContext& context, BodyIndex body, const Vec3& anchor) {
    if (body == kWorld) return {anchor, {}, {}};
    const Motion& motion = context.bodies.motions[body];
    const Vec3 arm = motion.rotation * anchor;
    return {context.problem().poses[body].position + arm, arm, pointVelocity(motion.travel, arm)};
}

EndPoint contactEnd(const SolveContext& context, const BlockContact::End& end) {
    if (end.block < 0) return rigidEnd(context, end.body, end.anchor);
    const Block& block = *context.problem().blocks[end.block];
    EndPoint point;
    for (int i = 0; i < sizeOf(block.velocity); ++i) {
        point.position += block.displacement[i] * end.jacobian[i];
        point.velocity += block.velocity[i] * end.jacobian[i];
    }
    return point;
}

sweep::Arc arcOf(const Motion& motion, const Vec3& signedArm, double h) {
    const auto axis = [&](int k) { return cast<float>(h * motion.rootInverseMoments[k] * motion.rotation.column[k]); };
    return {cast<float>(signedArm / h), cast<float>(h * motion.travel.angular), {{axis(0), axis(1), axis(2)}}};
}

/// Writes the terms of one end, whose point velocity counts with `sign` along the columns of `frame`.
void writeTerms(const SolveContext& context, int node, const Vec3& arm, std::span<const Vec3> jacobian,
                const Mat3& frame, double sign, std::span<sweep::Term> terms) {
    for (int t = 0; t < sizeOf(terms); ++t) terms[t] = {{}, context.tables.segment[node] + t, {}};
    if (terms.empty()) return;
    if (context.problem().blockAt(node) == nullptr) {
        const Motion& motion = context.bodies.motions[node];
        for (int k = 0; k < 3; ++k) {
            const Vec3 direction = sign * frame.column[k];
            const Vec3 turn = scaled(motion.rootInverseMoments, motion.rotation.transposedTimes(cross(arm, direction)));
            terms[0].rows[k] = {cast<float>(motion.rootInverseMass * direction), cast<float>(turn)};
        }
        return;
    }
    for (int i = 0; i < sizeOf(jacobian); ++i) {
        const Vec3 column = sign * frame.transposedTimes(context.scaleOf(node).scaledJacobian(jacobian, i));
        for (int k = 0; k < 3; ++k) {
            sweep::Six<float>& row = terms[i / 6].rows[k];
            (i % 6 < 3 ? row.linear : row.angular)[i % 3] = static_cast<float>(column[k]);
        }
    }
}

/// Where a block touches itself, both ends' terms are on the same segments and must act as one.
void mergeHalves(std::span<sweep::Term> terms) {
    const int half = sizeOf(terms) / 2;
    for (int t = 0; t < half; ++t) {
        for (int k = 0; k < 3; ++k) {
            terms[t].rows[k].linear += terms[half + t].rows[k].linear;
            terms[t].rows[k].angular += terms[half + t].rows[k].angular;
        }
    }
}

Mat3 responseOf(std::span<const sweep::Term> terms) {
    Mat3 k{};
    for (const sweep::Term& term : terms) {
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j) {
                k.column[i][j] += dot(cast<double>(term.rows[i].linear), cast<double>(term.rows[j].linear)) +
                                  dot(cast<double>(term.rows[i].angular), cast<double>(term.rows[j].angular));
            }
        }
    }
    return k;
}

Vec3 packJoint(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
               std::span<sweep::Term> terms) {
    const Joint& joint = context.problem().joints[source.index];
    const EndPoint a = rigidEnd(context, joint.a, joint.anchorA), b = rigidEnd(context, joint.b, joint.anchorB);
    const int split = segmentsOf(context.problem(), joint.a);
    writeTerms(context, joint.a, a.arm, {}, kIdentity, -1, terms.first(split));
    writeTerms(context, joint.b, b.arm, {}, kIdentity, 1, terms.subspan(split));

    link.followsArcs = pass.followArcs;
    if (split > 0) terms.front().arc = arcOf(context.bodies.motions[joint.a], -a.arm, pass.h);
    if (split < sizeOf(terms)) terms.back().arc = arcOf(context.bodies.motions[joint.b], b.arm, pass.h);

    const Vec3 error = pass.jointShare * (b.position - a.position);
    link.bias = cast<float>(error / pass.h + (pass.isProjection() ? Vec3{} : b.velocity - a.velocity));
    link.compliance = static_cast<float>(pass.jointGive / source.islandMass);
    Mat3 response = responseOf(terms);
    for (int k = 0; k < 3; ++k) response.column[k][k] += link.compliance;
    link.mass = cast<float>(symmetricInverse(response));
    return context.problem().jointStates[source.index].force;
}

Vec3 packBlockContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                      std::span<sweep::Term> terms) {
    const BlockContact& contact = context.problem().blockContacts[source.index];
    const EndPoint a = contactEnd(context, contact.a), b = contactEnd(context, contact.b);
    const Mat3 frame = contactFrame(contact.normal);
    const int split = segmentsOf(context.problem(), source.a);
    writeTerms(context, source.a, a.arm, contact.a.jacobian, frame, -1, terms.first(split));
    writeTerms(context, source.b, b.arm, contact.b.jacobian, frame, 1, terms.subspan(split));
    if (source.a == source.b) {
        mergeHalves(terms);
        link.termCount = split;
    }

    const Vec3 speeds = pass.isProjection() ? Vec3{} : frame.transposedTimes(b.velocity - a.velocity);
    link.bias = cast<float>(speeds + Vec3{pass.law.allowance(contact.gap, contact.force != Vec3{}) / pass.h, 0, 0});
    link.friction = static_cast<float>(contact.friction);
    const Mat3 k = responseOf(terms.first(link.termCount));
    const Vec3f diagonal = cast<float>(Vec3{k.column[0].x, k.column[1].y, k.column[2].z});
    const Vec3f coupling = cast<float>(Vec3{k.column[0].y, k.column[0].z, k.column[1].z});
    link.response = sweep::makeResponse(pass.friction, diagonal, coupling.x, coupling.y, coupling.z);
    return frame.transposedTimes(contact.force);
}

}  // namespace

int termCount(const Problem& problem, const LinkSource& source) {
    return segmentsOf(problem, source.a) + segmentsOf(problem, source.b);
}

Vec3f packLink(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
               std::span<sweep::Term> terms) {
    link.equality = source.isJoint;
    link.termCount = sizeOf(terms);
    const Vec3 force = (source.isJoint ? packJoint : packBlockContact)(context, source, pass, link, terms);
    return pass.warmStart ? cast<float>(pass.h * force) : Vec3f{};
}

void unpackLink(const Problem& problem, const LinkSource& source, const Vec3f& impulse, double h) {
    const Vec3 force = cast<double>(impulse) / h;
    if (source.isJoint) {
        problem.jointStates[source.index].force = force;
    } else {
        BlockContact& contact = problem.blockContacts[source.index];
        contact.force = contactFrame(contact.normal) * force;
    }
}

void addPlacesToGap(const SolveContext& context, BlockContact& contact, double sign) {
    contact.gap +=
        sign * dot(contact.normal, contactEnd(context, contact.b).position - contactEnd(context, contact.a).position);
}

}  // namespace jostle
