#include "engine/solver/exact_island.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "engine/base/parallel.h"
#include "engine/solver/contact_velocity.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle {
namespace {

using sweep::kLanes;

/// Each solve holds the joints' arcs fixed, and the next takes them from its answer.
constexpr int kMostArcRounds = 12;

/// An unfinished answer must beat this share of the error before it. Contacts that cannot all be met would otherwise
/// take ever larger impulses for ever smaller gains.
constexpr double kLeastGain = 0.7;

Vec3 tripleAt(std::span<const double> values, int first) {
    return {values[first], values[first + 1], values[first + 2]};
}

}  // namespace

ExactIsland::ExactIsland(const SweptIsland& island, const Pass& pass)
    : swept_(island), firstSegment_(island.layout.starts[island.member].segment) {
    const Layout& layout = island.layout;
    const Layout::IslandStart &begin = layout.starts[island.member], &end = layout.starts[island.member + 1];
    for (int i = begin.cluster; i < end.cluster; ++i) addContacts(layout.clusters[i], pass);
    for (const bool cones : {true, false}) {
        for (int i = begin.link; i < end.link; ++i) {
            const int place = layout.links[i].place;
            if ((island.arrays.links[place].kind == sweep::LinkKind::Cone) == cones) addLink(place);
        }
    }
    for (const float* impulse : packedImpulses_) {
        for (std::ptrdiff_t k = 0; k < 3; ++k) island_.impulses.push_back(impulse[k * kLanes]);
    }

    exact::Problem& problem = island_.problem;
    const int size = 6 * (end.segment - begin.segment);
    problem.form = exact::Form::Global;
    problem.mass.rows = problem.mass.columns = problem.jacobian.rows = size;
    problem.jacobian.columns = problem.rowCount();
    for (int i = 0; i < size; ++i) problem.mass.entries.push_back({i, i, 1});
    problem.momentum.resize(size);
    describeNodes();
    followArcs();
}

void ExactIsland::addEntries(int segment, int row, const Vec3& linear, const Vec3& angular) {
    for (int i = 0; i < 6; ++i) {
        const double value = (i < 3 ? linear : angular)[i % 3];
        if (value != 0) island_.problem.jacobian.entries.push_back({6 * (segment - firstSegment_) + i, row, value});
    }
}

void ExactIsland::addContacts(const Layout::Cluster& cluster, const Pass& pass) {
    const Bodies& bodies = swept_.context.bodies;
    exact::Problem& problem = island_.problem;
    int slot = swept_.arrays.batches[cluster.batch].firstSlot;
    for (const ContactRun& run : swept_.layout.runsOf(cluster)) {
        for (const Contact& contact : bodies.problem.contacts.subspan(run.first, run.count)) {
            const ContactGeometry at = bodies.locate(contact);
            const Vec3 bias = pass.law.allowance(at.gap, contact.force != Vec3f{}) / pass.h * at.normal +
                              freeVelocity(bodies, contact, at, pass.h);
            for (const sweep::Row<sweep::Lanes>& packed : swept_.arrays.slots[slot].rows) {
                // The packed axes lead away from the cluster's hub.
                const Vec3 axis = (contact.a == cluster.hub ? 1.0 : -1.0) *
                                  cast<double>(load(sweep::ScalarLanes{cluster.lane}, packed.direction));
                const auto addEnd = [&](BodyIndex body, const Vec3& arm, const Vec3& push) {
                    if (!bodies.problem.moves(body)) return;
                    const Motion& motion = bodies.motions[body];
                    addEntries(swept_.context.tables.segment[body], sizeOf(problem.offset),
                               motion.rootInverseMass * push,
                               scaled(motion.rootInverseMoments, motion.rotation.transposedTimes(cross(arm, push))));
                };
                addEnd(contact.a, at.armA, -axis);
                addEnd(contact.b, at.armB, axis);
                problem.offset.push_back(dot(axis, bias));
                problem.compliance.push_back(0);
            }
            problem.friction.push_back(contact.friction);
            packedImpulses_.push_back(&swept_.arrays.slotImpulses(slot++)->lane[cluster.lane]);
        }
    }
}

void ExactIsland::addLink(int place) {
    exact::Problem& problem = island_.problem;
    const sweep::Link& link = swept_.arrays.links[place];
    const bool cone = link.kind == sweep::LinkKind::Cone;
    if (link.followsArcs) curved_.push_back({&link, sizeOf(problem.offset)});
    for (int k = 0; k < 3; ++k) {
        for (const sweep::Term& term : std::span(swept_.arrays.terms + link.firstTerm, link.termCount)) {
            addEntries(term.segment, sizeOf(problem.offset), cast<double>(term.rows[k].linear),
                       cast<double>(term.rows[k].angular));
        }
        problem.offset.push_back(link.bias[k]);
        problem.compliance.push_back(cone ? 0 : link.compliance[k]);
        if (!cone) problem.bounds.push_back({link.low[k], link.high[k]});
    }
    if (cone) problem.friction.push_back(link.friction);
    packedImpulses_.push_back(&swept_.arrays.linkImpulses(place)->lane[place % kLanes]);
}

void ExactIsland::describeNodes() {
    const Layout& layout = swept_.layout;
    const int first = layout.starts[swept_.member].node, count = layout.starts[swept_.member + 1].node - first;
    const std::span<const int> nodes = std::span(layout.nodes).subspan(first, count);
    island_.firstNode = std::ranges::min(nodes);
    island_.freeVelocity.assign(island_.problem.mass.rows, 0);
    island_.rootMass.assign(island_.problem.mass.rows, 1);
    for (const int node : nodes) {
        if (!swept_.context.problem().isLone(node)) continue;
        const Motion& motion = swept_.context.bodies.motions[node];
        const int start = 6 * (swept_.context.tables.segment[node] - firstSegment_);
        const Vec3 spin_B = motion.rotation.transposedTimes(motion.travel.angular);
        for (int k = 0; k < 3; ++k) {
            island_.freeVelocity[start + k] = motion.travel.linear[k];
            island_.freeVelocity[start + 3 + k] = spin_B[k];
            island_.rootMass[start + k] = 1 / motion.rootInverseMass;
            if (motion.rootInverseMoments[k] > 0) island_.rootMass[start + 3 + k] = 1 / motion.rootInverseMoments[k];
        }
    }
}

std::vector<double> ExactIsland::changes() const {
    std::vector<double> velocities(island_.problem.mass.rows);
    for (const auto& [row, column, value] : island_.problem.jacobian.entries) {
        velocities[row] += value * island_.impulses[column];
    }
    return velocities;
}

double ExactIsland::followArcs() {
    if (curved_.empty()) return 0;
    const std::vector<double> velocities = changes();
    double moved = 0;
    for (const auto& [link, firstRow] : curved_) {
        Vec3 linear, arcs;
        for (const sweep::Term& term : std::span(swept_.arrays.terms + link->firstTerm, link->termCount)) {
            const int start = 6 * (term.segment - firstSegment_);
            const Vec3 shift = tripleAt(velocities, start), spin = tripleAt(velocities, start + 3);
            for (int k = 0; k < 3; ++k) {
                linear[k] +=
                    dot(cast<double>(term.rows[k].linear), shift) + dot(cast<double>(term.rows[k].angular), spin);
            }
            arcs += arcSpeed(term.arc, spin);
        }
        const Vec3 offset = alongArcs(*link, cast<double>(link->bias) + linear, arcs) - linear;
        for (int k = 0; k < 3; ++k) {
            moved =
                std::max(moved, std::abs(offset[k] - std::exchange(island_.problem.offset[firstRow + k], offset[k])));
        }
    }
    return moved;
}

void ExactIsland::store() const {
    for (int i = 0; i < sizeOf(packedImpulses_); ++i) {
        for (std::ptrdiff_t k = 0; k < 3; ++k)
            packedImpulses_[i][k * kLanes] = static_cast<float>(island_.impulses[3L * i + k]);
    }
    const std::vector<double> velocities = changes();
    for (int i = 0; i < sizeOf(velocities); ++i) {
        swept_.arrays.velocities[firstSegment_ + i / 6].value[i % 6] = static_cast<float>(velocities[i]);
    }
}

ExactIsland::Outcome ExactIsland::solve(const Params& params, const SolveTap* tap) {
    const exact::Settings settings{.measure = exact::Measure::Velocity,
                                   .tolerance = params.exactTolerance,
                                   .rounds = params.exactRounds,
                                   .keepsCurve = true,
                                   .cancelled = tap != nullptr ? tap->cancelled : nullptr};
    Outcome outcome{swept_.residual(), 0, {}};
    try {
        for (int round = 0; round < kMostArcRounds; ++round) {
            exact::Solution solution = exact::solve(island_.problem, settings, island_.impulses);
            outcome.iterations += solution.iterations;
            outcome.residual = solution.curve.front().error;
            for (const exact::CurvePoint& point : std::span(solution.curve).subspan(1)) {
                outcome.curve.push_back(static_cast<float>(point.error));
            }
            if (!solution.converged() && !(solution.error < kLeastGain * outcome.residual)) break;
            island_.impulses = std::move(solution.impulses);
            const double moved = followArcs();
            outcome.residual = std::max(solution.error, moved);
            if (!solution.converged() || moved <= params.exactTolerance) break;
        }
    } catch (const std::invalid_argument&) {
        return outcome;  // The island has blown up, which the step reports.
    }
    store();
    return outcome;
}

}  // namespace jostle
