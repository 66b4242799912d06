#include "engine/rod/world/assembly.h"

namespace jostle::rod {
namespace {

/// Both ends may be on one rod or body, and then share a term.
Term& termOn(int node, Constraint& constraint) {
    for (int i = 0; i < constraint.termCount; ++i) {
        if (constraint.terms[i].node == node) return constraint.terms[i];
    }
    return constraint.terms[constraint.termCount++] = {node};
}

}  // namespace

void Assembly::allot(const Attachment& end, Constraint& constraint) const {
    if (end.rod >= 0) {
        Term& term = termOn(end.rod, constraint);
        term = {end.rod, 3 * rods.all[end.rod].firstKnot,
                std::max(term.count, steppers[end.rod].chain().reachOf(end.site))};
    }
    const int place = partners.placeOf(end.rod >= 0 ? rods.all[end.rod].clampBody : end.body);
    const int node = sizeOf(rods.all) + place;
    if (place >= 0) termOn(node, constraint) = {node, offsetOfPartner(place), 6};
}

void Assembly::write(const Link& link, const Attachment& end, double sign, Constraint& constraint,
                     std::span<Vec3> jacobians, std::vector<Vec3>& scratch) const {
    const auto addTo = [&](int node, std::span<const Vec3> rows) {
        Vec3* out = &jacobians[termOn(node, constraint).first];
        for (const Vec3& row : rows) *out++ += sign * row;
    };
    std::array<Vec3, 6> rows{};
    BodyIndex body = end.body;
    Vec3 point = end.point;
    if (end.rod >= 0) {
        const Stepper& stepper = steppers[end.rod];
        scratch.resize(stepper.chain().reachOf(end.site));
        rows = stepper.chain().jacobian(stepper.shape(), end.site, end.point, link.axes, scratch);
        addTo(end.rod, scratch);
        body = rods.all[end.rod].clampBody;
        point = stepper.shape().origin;
    } else {
        for (int k = 0; k < 3; ++k) rows[link.angular ? 3 + k : k] = link.axes.transposedTimes(kIdentity.column[k]);
    }
    if (body == kWorld) return;
    rows = aboutCentre(rows, point - partners.poses[body].position);
    if (const int place = partners.placeOf(body); place >= 0) {
        addTo(sizeOf(rods.all) + place, partners.all[place].scale(rows));
        return;
    }
    const Six velocity = sixOf(partners.velocities[body].linear, partners.velocities[body].angular);
    for (int i = 0; i < 6; ++i) constraint.driven += sign * velocity[i] * rows[i];
}

void Assembly::build(std::span<const Link> links, double h, ImpulseProblem& problem) const {
    problem.nodeStarts.clear();
    for (const Rod& rod : rods.all) problem.nodeStarts.push_back(3 * rod.firstKnot);
    for (int place = 0; place <= sizeOf(partners.all); ++place) problem.nodeStarts.push_back(offsetOfPartner(place));

    problem.constraints.assign(links.size(), {});
    int size = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
        Constraint& constraint = problem.constraints[i];
        allot(links[i].a, constraint);
        allot(links[i].b, constraint);
        for (Term& term : std::span(constraint.terms).first(constraint.termCount)) {
            term.first = size;
            size += term.count;
        }
    }
    problem.jacobians.assign(size, {});
    forChunks(sizeOf(links), 128, [&](int begin, int end) {
        std::vector<Vec3> scratch;
        for (int i = begin; i < end; ++i) {
            const Link& link = links[i];
            Constraint& constraint = problem.constraints[i];
            write(link, link.a, -1, constraint, problem.jacobians, scratch);
            write(link, link.b, 1, constraint, problem.jacobians, scratch);
            constraint.cone = link.cone;
            constraint.friction = link.friction;
            constraint.allowed = link.allowed;
            constraint.impulse = h * link.axes.transposedTimes(link.force);
        }
    });
}

}  // namespace jostle::rod
