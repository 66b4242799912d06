#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"

namespace jostle::diagnosis {
namespace {

constexpr double kRange = 1e9;  ///< See StepReport::blownUp.

/// What gave most energy in the step. Neither a contact nor the part of a joint that holds it together should give any.
struct Source {
    double work = 0;  ///< [J]
    BodyIndex a = kWorld, b = kWorld;
    int joint = -1;
    const ContactRecord* deepest = nullptr;
};

Vec3 meanVelocity(const Scrutiny& scene, BodyIndex a, BodyIndex b, const Vec3& at) {
    return 0.5 * (scene.velocityBefore(b, at) + scene.velocityAfter(b, at) - scene.velocityBefore(a, at) -
                  scene.velocityAfter(a, at));
}

/// The height that a body was given without the speed to get there [J].
double liftOf(const Scrutiny& scene, BodyIndex body) {
    const FrameRecord& frame = scene.frame;
    const Vec3 moved = frame.poses[body].position - frame.before[body].position;
    return -scene.mass(body) * dot(scene.model.gravity, moved - scene.model.dt * frame.velocities[body].linear);
}

Source findSource(const Scrutiny& scene) {
    const FrameRecord& frame = scene.frame;
    Source most;
    forPairs(frame.contacts, [&](Points points) {
        Source source{0, points[0].a, points[0].b, -1, &*std::ranges::min_element(points, {}, &ContactRecord::gap)};
        for (const ContactRecord& point : points) {
            source.work += scene.model.dt * dot(point.force, meanVelocity(scene, point.a, point.b, point.position));
        }
        const double depth = -source.deepest->gap,
                     deep = smaller(scene.facts[source.a].deep, scene.facts[source.b].deep);
        if (depth > 0.1 * deep) source.work += std::max({0.0, liftOf(scene, source.a), liftOf(scene, source.b)});
        if (source.work > most.work) most = source;
    });
    for (int i = 0; i < std::ssize(frame.joints); ++i) {
        const Joint& joint = scene.model.joints[i];
        if (joint.removed) continue;
        const Vec3 at = anchorInWorld(frame.before, joint.b, joint.anchorB);
        const double work = scene.model.dt * dot(frame.joints[i].force, meanVelocity(scene, joint.a, joint.b, at));
        const bool slides = joint.type == JointType::Slider || joint.type == JointType::Distance;
        if (work > most.work && !(slides && joint.drive.any())) most = {work, joint.a, joint.b, i};
    }
    return most;
}

double gainOf(const Scrutiny& scene, BodyIndex i) {
    if (!scene.moves(i)) return -HUGE_VAL;
    const FrameRecord& frame = scene.frame;
    const Body& body = scene.model.bodies[i];
    return kineticEnergy(body, frame.poses[i], frame.velocities[i]) -
           kineticEnergy(body, frame.before[i], frame.velocitiesBefore[i]) -
           body.mass * dot(scene.model.gravity, frame.poses[i].position - frame.before[i].position);
}

void blameOverlap(const Scrutiny& scene, const ContactRecord& deepest, Event& event) {
    const std::string pair = fmt::format("{} and {}", scene.name(event.body), scene.name(event.other));
    event.evidence.push_back(fmt::format("{} overlap by {}", pair, figure(-deepest.gap, "m")));
    if (!scene.isBaseline()) {
        event.cause = "overlap_correction";
        event.explanation =
            fmt::format("Moving {} out of their overlap lifts a weight that no force has lifted.", pair);
        return;
    }
    const double baumgarte = scene.frame.params.baumgarte;
    event.cause = "baumgarte";
    event.explanation =
        fmt::format("The baseline pushes {} out of their overlap with a speed, which they then keep.", pair);
    event.evidence.push_back(
        fmt::format("a Baumgarte factor of {} asks for {}", figure(baumgarte),
                    figure(-baumgarte * deepest.gap * scene.frame.params.substeps / scene.model.dt, "m/s")));
    event.remedies.push_back(useOptimizer());
    // Where the solve stops short, the push is all that holds the load up.
    if (const IslandReport* island = scene.islandOf(event.body); island != nullptr && island->capped) return;
    const SetParam gentler = setting("baumgarte", roundedUp(baumgarte / 10));
    event.remedies.push_back({"Lower the Baumgarte factor to " + figure(gentler.value), {gentler}});
}

}  // namespace

Event explainEnergyGain(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    const Source source = findSource(scene);
    if (source.work > 0) {
        const bool first = gainOf(scene, source.a) > gainOf(scene, source.b);
        event.body = first ? source.a : source.b;
        event.other = first ? source.b : source.a;
        event.joint = source.joint;
    } else {
        for (BodyIndex i = 1; i < std::ssize(scene.facts); ++i) {
            if (gainOf(scene, i) > gainOf(scene, event.body)) event.body = i;
        }
    }
    if (source.deepest != nullptr) event.contact = keyOf(*source.deepest);
    event.summary = fmt::format("{} gains energy from nowhere", scene.name(event.body));
    event.evidence.push_back(fmt::format("{} unexplained, beside {} of motion", figure(finding.amount, "J"),
                                         figure(scene.frame.metrics.ledger.kinetic, "J")));

    const IslandReport* island = scene.islandOf(event.body);
    if (source.deepest != nullptr && -source.deepest->gap > 0.1 * scene.facts[event.body].deep) {
        blameOverlap(scene, *source.deepest, event);
    } else if (island != nullptr && island->capped) {
        blameSolver(scene, event);
    } else {
        const double turn = norm(scene.frame.velocities[event.body].angular) * scene.model.dt;
        event.cause = "long_step";
        event.explanation = fmt::format("The time step is too long for this motion: {} turn within it, and so do work.",
                                        source.joint >= 0 ? "the joint's forces" : "the forces");
        event.evidence.push_back(fmt::format("{} turns by {} in a step", scene.name(event.body), figure(turn, "rad")));
        if (scene.isBaseline()) event.remedies.push_back(useOptimizer());
        offerSubsteps(scene, 8, event);
    }
    return event;
}

Event explainBlowUp(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    const FrameRecord& frame = scene.frame;
    const BodyIndex body = event.body;
    const std::string name = scene.name(body);
    const Twist &before = frame.velocitiesBefore[body], &after = frame.velocities[body];
    const double speed = norm(before.linear), distance = norm(frame.poses[body].position);
    const bool finite = std::isfinite(squaredNorm(after.linear) + squaredNorm(after.angular));
    event.summary = fmt::format("{} {}", name, finite ? "is out of range" : "is no longer finite");
    event.evidence.push_back(
        fmt::format("before the step: {}, {} from the origin", figure(speed, "m/s"), figure(distance, "m")));
    event.evidence.push_back("after it: " + (finite ? figure(norm(after.linear), "m/s") : "no number"));

    const double kick = norm(scene.model.gravity) * scene.model.dt;
    const auto effortOf = [&](const Joint& joint) {
        const bool pushes = (joint.a == body || joint.b == body) && joint.drive.motor.mode != MotorMode::Off;
        return pushes && !joint.removed ? norm(joint.drive.motor.target) : 0;
    };
    const auto motor = std::ranges::max_element(scene.model.joints, {}, effortOf);
    if (motor != scene.model.joints.end() && effortOf(*motor) > 0 && distance < kRange / 2) {
        event.joint = static_cast<int>(motor - scene.model.joints.begin());
        event.cause = "runaway_motor";
        event.explanation = fmt::format("A motor drives {} faster than numbers can follow.", name);
        event.evidence.push_back(describe(Edit{SetJointDrive{event.joint, motor->drive}}, scene.model));
        JointDrive off = motor->drive;
        off.motor = {};
        event.remedies.push_back({"Switch the motor off", {Edit{SetJointDrive{event.joint, off}}}});
    } else if (finite && norm(after.linear - before.linear) <= 2 * kick + 0.01 * speed) {
        event.cause = "out_of_range";
        event.explanation =
            fmt::format("{} has gone beyond 1e9 m or m/s by itself. Check its units and its speed.", name);
    } else {
        event.cause = "diverged";
        event.explanation =
            fmt::format("The solve diverged at {}, most likely from an extreme mass, inertia or force.", name);
        event.evidence.push_back(fmt::format("{} has a mass of {}", name, figure(scene.mass(body), "kg")));
        if (scene.isBaseline()) event.remedies.push_back(useOptimizer());
        offerSubsteps(scene, 8, event);
    }
    if (scene.model.info[body].rod < 0) event.remedies.push_back({"Delete " + name, {Edit{RemoveBody{body}}}});
    return event;
}

}  // namespace jostle::diagnosis
