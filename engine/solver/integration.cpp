#include "engine/solver/integration.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "engine/base/hot.h"
#include "engine/base/parallel.h"
#include "engine/solver/block_contacts.h"
#include "engine/solver/free_rotation.h"

namespace jostle {
namespace {

constexpr int kNodesPerTask = 1024, kTreesPerTask = 8;

/// For free rotation: as a forecast for the constraints, and as it is carried out.
constexpr double kForecastTolerance = 1e-4, kCoastTolerance = 1e-14;

/// A body that turns less in a substep [rad] needs no iteration, but for its exact free flight.
constexpr double kSlightTurn = 2e-3;

/// As a share of the spin: at most this much, and this much for each radian that the constraints turn the body.
constexpr double kMostSpinCorrection = 0.01, kSpinCorrectionPerKick = 4;

/// A slide is faster than this [m/s], and straight if its normal speed is under this share.
constexpr double kLeastSlide = 1e-3, kStraightShare = 1e-4;

enum class Touch : std::uint8_t { None, Near, Loaded };

Touch touchOf(const Bodies& bodies, const ContactRun& run, double nearGap, const BounceThreshold& threshold) {
    const Problem& problem = bodies.problem;

    const std::span<const Contact> contacts = problem.contacts.subspan(run.first, run.count);
    if (std::ranges::any_of(contacts, [](const Contact& contact) { return contact.force != Vec3f{}; }))
        return Touch::Loaded;
    for (const Contact& contact : contacts) {
        if (contact.gap >= nearGap) continue;
        const ContactGeometry at = bodies.locate(contact);
        const Vec3 velocity =
            pointVelocity(problem.velocities[run.b], at.armB) - pointVelocity(problem.velocities[run.a], at.armA);
        if (std::abs(dot(at.normal, velocity)) < threshold.of(contact)) return Touch::Near;
    }
    return Touch::None;
}

void markIsland(const SolveContext& context, const Layout& layout, int member, const BounceThreshold& threshold) {
    const Problem& problem = context.problem();
    const std::span<Motion> motions = context.bodies.motions;
    const Layout::IslandStart &begin = layout.starts[member], &end = layout.starts[member + 1];
    const auto mark = [&](int node, bool flying) {
        if (problem.moves(node) && problem.isLone(node)) motions[node].flying = flying;
    };
    for (int place = begin.node; place < end.node; ++place) mark(layout.nodes[place], true);
    bool linked = false;
    for (int i = begin.link; i < end.link; ++i) {
        if (layout.links[i].source.kind == LinkSource::Kind::Resistance) continue;
        linked = true;
        mark(layout.links[i].source.a, false);
        mark(layout.links[i].source.b, false);
    }

    const std::span<const ContactRun> runs = std::span(layout.runs).subspan(begin.run, end.run - begin.run);
    const double oneStepFall = norm(problem.gravity) * problem.dt * problem.dt;
    const auto touch = [&](const ContactRun& run) { return touchOf(context.bodies, run, oneStepFall, threshold); };
    const auto supports = [&](const ContactRun& run) {
        return touch(run) >= (problem.moves(run.a) && problem.moves(run.b) ? Touch::Loaded : Touch::Near);
    };
    if (!linked && std::ranges::none_of(runs, supports)) return;  // Its bodies fall side by side.
    for (const ContactRun& run : runs) {
        if ((motions[run.a].flying || motions[run.b].flying) && touch(run) != Touch::None) {
            mark(run.a, false);
            mark(run.b, false);
        }
    }
}

/// Whether a body slid straight on through the substep: the velocity that it came with meets all its contacts too.
bool slidStraight(const Bodies& bodies, std::span<const ContactRun> runs, double h) {
    bool slid = false;
    for (const ContactRun& run : runs) {
        const Twist a = bodies.velocityBefore(run.a, h), b = bodies.velocityBefore(run.b, h);
        for (const Contact& contact : bodies.problem.contacts.subspan(run.first, run.count)) {
            const ContactGeometry at = bodies.locate(contact);
            const Vec3 velocity = pointVelocity(b, at.armB) - pointVelocity(a, at.armA);
            const double opening = dot(at.normal, velocity), slack = kStraightShare * norm(velocity);
            const bool loaded = contact.force != Vec3f{};
            if (loaded ? std::abs(opening) > slack : std::max(at.gap, 0.0) / h + opening < -slack) return false;
            slid |= loaded && contact.friction > 0 && norm(velocity) > kLeastSlide;
        }
    }
    return slid;
}

void integrateBlock(const SolveContext& context, const PackedGroup& packed, const Pass& pass, int node) {
    Block& block = *context.problem().blockAt(node);
    packed.addChange(context, node, pass.isProjection() ? block.displacement : block.velocity);
    if (pass.isProjection()) return;
    for (int i = 0; i < sizeOf(block.velocity); ++i) block.displacement[i] += pass.h * block.velocity[i];
}

void integrateTree(const SolveContext& context, const PackedGroup& packed, const Pass& pass, int node) {
    if (pass.isProjection()) {
        context.treeOf(node)->shift(context.bodies, packed.changesOf(context, node));
    } else {
        context.treeOf(node)->integrate(context.bodies, packed.changesOf(context, node), pass.h);
    }
}

bool turnsSlightly(const Vec3& spin, double h) { return squaredNorm(spin) * h * h < kSlightTurn * kSlightTurn; }

/// What free rotation adds to a body's mean spin over `h` seconds, in its frame.
JOSTLE_HOT Vec3 forecastTurn(const Vec3& moments, const Vec3& spin_B, double h) {
    if (turnsSlightly(spin_B, h)) return h / 2 * spinRate(gyroscopicGain(moments), spin_B);
    return coast(moments, spin_B, h, kForecastTolerance).turn / h - spin_B;
}

/// A body's spin in its own frame after it has turned `from` one orientation `to` another that constraints have put a
/// little off its free path. It has the same energy, and as nearly the same angular momentum as is safe: on a slender
/// body, a little of that about the long axis is a great deal of spin. `kick` is the size of their change of the spin
/// [rad/s].
Vec3 spinAfterTurn(const Vec3& moments, const Vec3& spin_B, const Mat3& from, const Quat& to, double h, double kick) {
    if (turnsSlightly(spin_B, h)) {
        const Vec3 gain = gyroscopicGain(moments);
        return spin_B + h * spinRate(gain, spin_B + h / 2 * spinRate(gain, spin_B));
    }
    const auto energyOf = [&](const Vec3& spin) { return dot(spin, scaled(moments, spin)); };
    const Vec3 free = coast(moments, spin_B, h, kForecastTolerance).spin;
    const Vec3 momentum_B = rotate(conjugate(to), from * scaled(moments, spin_B));
    const Vec3 toMomentum = scaled({1 / moments.x, 1 / moments.y, 1 / moments.z}, momentum_B) - free;
    const double most = norm(spin_B) * std::min(kMostSpinCorrection, kSpinCorrectionPerKick * h * kick);
    const Vec3 spin = free + (norm(toMomentum) > most ? most / norm(toMomentum) : 1) * toMomentum;
    return std::sqrt(energyOf(spin_B) / energyOf(spin)) * spin;
}

/// The impulses act at the substep's start, and the body then turns freely. One that they act on follows the path that
/// the constraints were solved for, which differs from that in the third order.
JOSTLE_HOT void integrateBody(const SolveContext& context, const PackedGroup& packed, const Pass& pass,
                              BodyIndex body) {
    Motion& motion = context.bodies.motions[body];
    Pose& pose = context.problem().poses[body];
    Twist& velocity = context.problem().velocities[body];
    const Vec3& moments = context.problem().inertias[body].moments;
    const Twist change = packed.changeOf(context, body);
    Twist step = change;
    if (!pass.isProjection()) {
        velocity = {velocity.linear + change.linear, velocity.angular + change.angular};
        step = {pass.h * (motion.travel.linear + change.linear), pass.h * (motion.travel.angular + change.angular)};
    }
    if (motion.slides && !pass.isProjection()) {
        add(step, -pass.h / 2, {change.linear + pass.h * context.problem().gravity, change.angular});
        add(step, -pass.h / 2, motion.gain);
    }
    Pose next = moved(pose, step.linear, step.angular);
    if (!isIsotropic(moments)) {
        // The spin is carried over in the body's frame, where it fixes the energy.
        Vec3 spin_B = motion.rotation.transposedTimes(velocity.angular);
        if (!pass.isProjection() && change.angular == Vec3{} && !motion.bounced) {
            const FreeRotation free = coast(moments, spin_B, pass.h, kCoastTolerance);
            next.orientation = normalized(pose.orientation * free.rotation);
            spin_B = free.spin;
        } else if (!pass.isProjection()) {
            spin_B = spinAfterTurn(moments, spin_B, motion.rotation, next.orientation, pass.h, norm(change.angular));
        }
        velocity.angular = rotate(next.orientation, spin_B);
    }
    place(pose, motion, next);
}

}  // namespace

void markFlyingBodies(const SolveContext& context, const Layout& layout, const BounceThreshold& threshold) {
    for (int member = 0; member + 1 < sizeOf(layout.starts); ++member) markIsland(context, layout, member, threshold);
}

void markSlidingBodies(const SolveContext& context, const Layout& layout, double h) {
    for (int member = 0; member + 1 < sizeOf(layout.starts); ++member) {
        const Layout::IslandStart &begin = layout.starts[member], &end = layout.starts[member + 1];
        if (end.node - begin.node > 1 || end.run == begin.run || end.link > begin.link) continue;
        Motion& motion = context.bodies.motions[layout.nodes[begin.node]];
        const auto runs = std::span(layout.runs).subspan(begin.run, end.run - begin.run);
        const auto onDriven = [&](const ContactRun& run) {
            return context.bodies.motions[run.a].driven || context.bodies.motions[run.b].driven;
        };
        motion.slides = !motion.flying && !motion.bounced && std::ranges::none_of(runs, onDriven) &&
                        slidStraight(context.bodies, runs, h);
    }
}

void resetTravel(const SolveContext& context, const Layout& layout) {
    forEach(sizeOf(layout.nodes), 4 * kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (!context.problem().isLone(node)) return;
        context.bodies.motions[node].travel = context.problem().velocities[node];
        context.bodies.motions[node].bounced = false;
        context.bodies.motions[node].spinChange = {};
    });
}

void factorTrees(const SolveContext& context, const Layout& layout) {
    forEach(sizeOf(layout.trees), kTreesPerTask, [&](int tree) { context.treeOf(layout.trees[tree])->factor(); });
}

void accelerate(const SolveContext& context, const Layout& layout, double h) {
    const Problem& problem = context.problem();
    forEach(sizeOf(layout.nodes), kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (Block* block = problem.blockAt(node)) {
            const std::span<const double> acceleration = context.scaleOf(node).acceleration();
            for (int i = 0; i < sizeOf(acceleration); ++i) block->velocity[i] += h * acceleration[i];
            return;
        }
        if (TreeBlock* tree = context.treeOf(node)) {
            tree->accelerate(context.bodies, h);
            return;
        }
        Motion& motion = context.bodies.motions[node];
        Twist& velocity = problem.velocities[node];
        motion.travel.linear += (motion.flying ? h / 2 : h) * problem.gravity;
        velocity.linear += h * problem.gravity;
        if (!problem.loads.empty()) {
            const auto& [force, torque] = problem.loads[node];
            motion.gain = {h / problem.inertias[node].mass * force, h * angularResponse(motion, torque)};
            add(motion.travel, motion.flying ? 0.5 : 1, motion.gain);
            add(velocity, 1, motion.gain);
        }
        motion.swings = !turnsSlightly(velocity.angular, h) && h * h * squaredNorm(velocity.angular) < 1;
        if (const Vec3& moments = problem.inertias[node].moments; !isIsotropic(moments)) {
            const Vec3 spin_B = motion.rotation.transposedTimes(velocity.angular);
            motion.travel.angular += motion.rotation * forecastTurn(moments, spin_B, h);
        }
    });
}

double refineTreeArcs(const SolveContext& context, const Layout& layout, const PackedGroup& packed, double h) {
    const Problem& problem = context.problem();
    const auto followsArcs = [&](const Layout::Link& link) {
        return !link.source.isJoint() || !problem.isCoordinate(link.source.index);
    };
    if (layout.trees.empty() || std::ranges::none_of(layout.links, followsArcs)) return 0;
    double largest = 0;
    for (const int node : layout.nodes) {
        if (TreeBlock* tree = context.treeOf(node)) {
            largest = std::max(largest, tree->refineArcs(context.bodies, packed.changesOf(context, node), h));
        } else if (problem.isLone(node)) {
            Motion& motion = context.bodies.motions[node];
            motion.spinChange = cast<float>(motion.travel.angular + packed.changeOf(context, node).angular -
                                            problem.velocities[node].angular);
        }
    }
    return largest;
}

void integrate(const SolveContext& context, const Layout& layout, const PackedGroup& packed, const Pass& pass) {
    const auto addPlacesToGaps = [&](double sign) {
        for (const Layout::Link& link : layout.links) {
            if (link.source.kind != LinkSource::Kind::BlockContact) continue;
            addPlacesToGap(context, context.problem().blockContacts[link.source.index], sign);
        }
    };
    addPlacesToGaps(-1);
    forEach(sizeOf(layout.nodes), kNodesPerTask, [&](int place) {
        const int node = layout.nodes[place];
        if (context.problem().isLone(node)) {
            integrateBody(context, packed, pass, node);
        } else {
            (context.problem().inTree(node) ? integrateTree : integrateBlock)(context, packed, pass, node);
        }
    });
    addPlacesToGaps(1);
}

}  // namespace jostle
