#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"

namespace jostle::diagnosis {
namespace {

Remedy turnOnContinuous() { return {"Turn continuous collision on", {setting("continuous", 1)}}; }

void offerMargin(double way, Event& event) {
    const SetParam margin = setting("margin", roundedUp(1.2 * way));
    if (margin.value >= way)
        event.remedies.push_back({"Widen the contact margin to " + figure(margin.value, "m"), {margin}});
}

void blamePlacing(const Scrutiny& scene, const Finding& finding, const ContactRecord& deepest, Event& event) {
    event.cause = "began_in_overlap";
    event.explanation = fmt::format("{} was placed inside {}.", scene.name(event.body), scene.name(event.other));
    const Body& body = scene.model.bodies[event.body];
    const Pose& start = scene.frame.before[event.body];
    Pose clear = body.originPose(start);
    clear.position += finding.amount * normalInto(event.body, deepest);
    event.forkStep = scene.changedAt;
    if (scene.facts[event.body].linked) return;
    event.remedies.push_back(
        {fmt::format("Move {} {} clear", scene.name(event.body), figure(finding.amount, "m")),
         {Edit{MoveBody{event.body, clear, body.originVelocity(start, scene.frame.velocitiesBefore[event.body])}}}});
}

/// Nothing takes overlap out again.
bool blameCorrection(const Scrutiny& scene, Event& event) {
    const ParamInfo& param = *setting(scene.isBaseline() ? "baumgarte" : "projection_sweeps", 0).param;
    const SetParam present{&param, param.get(scene.frame.params)}, usual{&param, param.get(Params{})};
    if (present.value > usual.value / 10) return false;
    event.cause = "no_correction";
    event.explanation = "The solver is set to take next to no overlap out again, so its small errors add up.";
    event.evidence.push_back(describe(present, scene.model));
    event.remedies.push_back({"Go back to " + describe(usual, scene.model), {usual}});
    return true;
}

void blameSpeed(const Scrutiny& scene, double speed, Event& event) {
    const double way = speed * scene.model.dt;
    const bool continuous = scene.frame.params.continuous;
    event.cause = continuous ? "long_step" : "continuous_off";
    event.explanation =
        continuous ? "The time step is too long for this speed and thickness, and the contact was not foreseen."
                   : "Continuous collision is off, so contacts are sought only where each step ends.";
    event.evidence.push_back(fmt::format("at {} it goes {} in a step of {}", figure(speed, "m/s"), figure(way, "m"),
                                         figure(scene.model.dt, "s")));
    if (!continuous) event.remedies.push_back(turnOnContinuous());
    offerMargin(way, event);
}

}  // namespace

bool blameCrush(const Scrutiny& scene, Event& event) {
    // Once the normal has flipped, the body springs away from what pressed it.
    const double slack = event.kind == EventKind::FlippedNormal ? scene.facts[event.body].size : 0;
    std::vector<Points> pairs;
    forPairs(scene.frame.contacts, [&](Points points) {
        if (points[0].a != event.body && points[0].b != event.body) return;
        const auto isNear = [&](const ContactRecord& point) { return touches(point) || point.gap < slack; };
        if (std::ranges::any_of(points, isNear)) pairs.push_back(points);
    });
    for (const Points ram : pairs) {
        const BodyIndex driver = otherThan(event.body, ram[0]);
        const Vec3 way = normalInto(event.body, ram[0]);
        const double speed = dot(scene.velocityAfter(driver, ram[0].position), way);
        const auto resists = [&](Points points) {
            const BodyIndex other = otherThan(event.body, points[0]);
            const double along = dot(normalInto(event.body, points[0]), way);
            if (other == driver || (event.kind == EventKind::IterationCap && scene.moves(other))) return false;
            return along < -0.7 || (event.kind == EventKind::FlippedNormal && other == event.other && along > 0.7);
        };
        const auto anvil = std::ranges::find_if(pairs, resists);
        if (!scene.model.bodies[driver].kinematic || speed <= 0 || anvil == pairs.end()) continue;
        event.cause = "crushed";
        event.explanation =
            fmt::format("{} is kinematic, so no force can stop it, and it crushes {} against {}.", scene.name(driver),
                        scene.name(event.body), scene.name(otherThan(event.body, anvil->front())));
        event.evidence.push_back(fmt::format("{} closes at {}", scene.name(driver), figure(speed, "m/s")));
        event.remedies.push_back(stop(scene, driver));
        return true;
    }
    return false;
}

Event explainOverlap(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    const ContactRecord& deepest = *std::ranges::min_element(finding.points, {}, &ContactRecord::gap);
    const std::string body = scene.name(event.body), other = scene.name(event.other);
    const bool flipped = finding.kind == EventKind::FlippedNormal;
    event.summary = flipped ? fmt::format("The normal between {} and {} flips", body, other)
                            : fmt::format("{} sinks {} into {}", body, figure(finding.amount, "m"), other);

    const Vec3 velocity =
        scene.velocityBefore(deepest.a, deepest.position) - scene.velocityBefore(deepest.b, deepest.position);
    const double closing = std::fabs(dot(velocity, deepest.normal));
    const bool sudden = event.step - finding.began <= 3,
               arrived = sudden && closing * scene.model.dt > finding.amount / 2;
    const IslandReport* island = scene.islandOf(event.body);
    if (scene.followsChange() && !flipped && finding.began == scene.changedAt && (event.step == 1 || !arrived)) {
        blamePlacing(scene, finding, deepest, event);
    } else if (arrived && !scene.frame.params.continuous) {
        blameSpeed(scene, closing, event);
    } else if (!blameCrush(scene, event) && !blameGrab(scene, event) && !blameCorrection(scene, event)) {
        if (!sudden || (island != nullptr && island->capped)) {
            blameSolver(scene, event);
        } else {
            blameSpeed(scene, std::max(norm(velocity), finding.amount / scene.model.dt), event);
        }
    }
    if (flipped)
        event.explanation = "They overlap past the middle, so the way out is now on the far side. " + event.explanation;

    const BodyIndex thinner = scene.facts[event.other].deep < scene.facts[event.body].deep ? event.other : event.body;
    event.evidence.push_back(fmt::format("overlap {}, where {} is {} thick", figure(finding.amount, "m"),
                                         scene.name(thinner), figure(2 * scene.facts[thinner].halfWidth, "m")));
    return event;
}

Event explainTunnelling(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    event.summary = fmt::format("{} passes through {}", scene.name(event.body), scene.name(event.other));
    blameSpeed(scene, finding.amount / scene.model.dt, event);
    const double own = scene.facts[event.body].halfWidth, other = scene.facts[event.other].halfWidth;
    event.evidence.push_back(fmt::format("{} is {} thick, and {} {}", scene.name(event.body), figure(2 * own, "m"),
                                         scene.name(event.other), other > 0 ? figure(2 * other, "m") : "is a surface"));
    event.evidence.push_back(
        fmt::format("a step of {} would catch it", figure(scene.model.dt / finding.severity, "s")));
    if (!event.remedies.empty()) return event;

    const Twist& velocity = scene.frame.velocitiesBefore[event.body];
    const double share = 0.5 / finding.severity;
    const Twist slower{share * velocity.linear, share * velocity.angular};
    event.forkStep = finding.began;
    event.remedies.push_back(
        {fmt::format("Slow {} to {}", scene.name(event.body), figure(share * finding.amount / scene.model.dt, "m/s")),
         {Edit{SetVelocity{event.body,
                           scene.model.bodies[event.body].originVelocity(scene.frame.before[event.body], slower)}}}});
    return event;
}

}  // namespace jostle::diagnosis
