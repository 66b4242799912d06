#include "engine/solver/block_contacts.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/math/contact_frame.h"
#include "engine/solver/link_terms.h"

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
    const Pose pose = context.bodies.poseOf(body);
    const Vec3 arm = rotate(pose.orientation, anchor);
    return {pose.position + arm, arm, pointVelocity(motion.travel, arm)};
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

/// Writes the terms of one end, whose point velocity counts with `sign` along the columns of `frame`.
void writeTerms(const SolveContext& context, int node, const Vec3& arm, std::span<const Vec3> jacobian,
                const Mat3& frame, double sign, std::span<sweep::Term> terms) {
    for (int t = 0; t < sizeOf(terms); ++t) terms[t] = {{}, context.tables.segment[node] + t, {}};
    if (terms.empty()) return;
    if (context.problem().blockAt(node) == nullptr) {
        const Motion& motion = context.bodies.motions[node];
        for (int k = 0; k < 3; ++k) {
            const Vec3 direction = sign * frame.column[k];
            terms[0].rows[k] = scaledRow(motion, direction, cross(arm, direction));
        }
        return;
    }
    for (int i = 0; i < sizeOf(jacobian); ++i) {
        const Vec3 column = sign * frame.transposedTimes(context.scaleOf(node).scaledJacobian(jacobian, i));
        setColumn(terms, i, column);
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

}  // namespace

Vec3f packBlockContact(const SolveContext& context, const LinkSource& source, const Pass& pass, sweep::Link& link,
                       std::span<sweep::Term> terms) {
    const BlockContact& contact = context.problem().blockContacts[source.index];
    const EndPoint a = contactEnd(context, contact.a), b = contactEnd(context, contact.b);
    const Mat3 frame = contactFrame(contact.normal);
    const int split = segmentsOf(context.problem(), source.a);
    writeTerms(context, source.a, a.arm, contact.a.jacobian, frame, -1, terms.first(split));
    writeTerms(context, source.b, b.arm, contact.b.jacobian, frame, 1, terms.subspan(split));
    link.kind = sweep::LinkKind::Cone;
    link.termCount = source.a == source.b ? split : sizeOf(terms);
    if (source.a == source.b) mergeHalves(terms);

    const Vec3 speeds = pass.isProjection() ? Vec3{} : frame.transposedTimes(b.velocity - a.velocity);
    link.bias = cast<float>(speeds + Vec3{pass.law.allowance(contact.gap, contact.force != Vec3{}) / pass.h, 0, 0});
    link.friction = static_cast<float>(contact.friction);
    link.response = coneResponse(pass.friction, responseOf(terms.first(link.termCount)));
    return pass.warmStart ? cast<float>(pass.h * frame.transposedTimes(contact.force)) : Vec3f{};
}

void unpackBlockContact(BlockContact& contact, const Vec3f& impulse, double h) {
    contact.force = contactFrame(contact.normal) * (cast<double>(impulse) / h);
}

void addPlacesToGap(const SolveContext& context, BlockContact& contact, double sign) {
    contact.gap +=
        sign * dot(contact.normal, contactEnd(context, contact.b).position - contactEnd(context, contact.a).position);
}

}  // namespace jostle
