#include <fmt/format.h>

#include <algorithm>

#include "engine/diagnosis/causes.h"
#include "engine/diagnosis/remedies.h"

namespace jostle::diagnosis {
namespace {

constexpr double kFrictionMargin = 1.5;

/// A pair's points taken together, as the sliding body sees them.
struct Slide {
    Vec3 centre, normal, slip;
    double load = 0;      ///< [N]
    double used = 0;      ///< The sum of the friction forces' sizes [N].
    double friction = 0;  ///< The coefficient.
    double atLimit = 0;   ///< The share of the sliding that is at the friction limit.
};

Slide slideOf(const Finding& finding) {
    Slide slide;
    double sliding = 0;
    for (const ContactRecord& point : finding.points) {
        const double load = loadOf(point), weight = load * norm(point.slip);
        slide.centre += load * point.position;
        slide.normal += load * normalInto(finding.body, point);
        slide.slip += (point.b == finding.body ? load : -load) * cast<double>(point.slip);
        slide.load += load;
        slide.used += norm(across(point.force, point.normal));
        slide.friction = point.friction;
        sliding += weight;
        if (point.state == ContactState::Slip) slide.atLimit += weight;
    }
    slide.centre = slide.centre / slide.load;
    slide.normal = slide.normal == Vec3{} ? finding.points[0].normal : normalized(slide.normal);
    slide.slip = slide.slip / slide.load;
    slide.atLimit = sliding > 0 ? slide.atLimit / sliding : 0;
    return slide;
}

double degrees(double tangent) { return angleOf(1, tangent) * 180 / kPi; }

void blameError(const Scrutiny& scene, const Slide& slide, Event& event) {
    blameSolver(scene, event);
    event.cause = "solver_error";
    event.explanation =
        "This is the solver's error, not physics: it slides with friction to spare. " + event.explanation;
    event.evidence.insert(event.evidence.begin(), fmt::format("not converged: it uses {:.0f}% of its friction",
                                                              100 * slide.used / (slide.friction * slide.load)));
}

/// The friction coefficient that would carry a body along under this apparent gravity; 0 if that does not press it on.
double frictionFor(const Vec3& gravity, const Vec3& normal) {
    const double pressing = -dot(gravity, normal);
    return pressing > 0.1 * norm(gravity) ? norm(across(gravity, normal)) / pressing : 0;
}

bool blameSupport(const Scrutiny& scene, const Slide& slide, Event& event) {
    const Vec3& gravity = scene.model.gravity;
    const Vec3 acceleration =
        (scene.velocityAfter(event.other, slide.centre) - scene.velocityBefore(event.other, slide.centre)) /
        scene.model.dt;
    const double slope = frictionFor(gravity, slide.normal), needed = frictionFor(gravity - acceleration, slide.normal);
    if (slope > slide.friction && dot(slide.slip, gravity) > 0) {
        event.cause = "steep_slope";
        event.explanation = fmt::format("The slope is steeper than the friction angle, so {} cannot hold {}.",
                                        scene.name(event.other), scene.name(event.body));
        event.evidence.push_back(
            fmt::format("slope {:.1f}°, against a friction angle of {:.1f}°", degrees(slope), degrees(slide.friction)));
    } else if (needed > slide.friction && dot(slide.slip, acceleration) < 0) {
        event.cause = "support_accelerates";
        event.explanation = fmt::format("Friction cannot carry {} along as fast as {} accelerates under it.",
                                        scene.name(event.body), scene.name(event.other));
        event.evidence.push_back(
            fmt::format("{} accelerates at {}", scene.name(event.other), figure(norm(acceleration), "m/s²")));
    } else {
        return false;
    }
    const double most = std::max(slope, needed);
    event.evidence.push_back(fmt::format("friction {}, where {} would hold", figure(slide.friction), figure(most)));
    event.remedies.push_back(raiseFriction(scene, event.body, {&event.other, 1}, kFrictionMargin * most));
    return true;
}

void blamePush(const Scrutiny& scene, const Slide& slide, Event& event) {
    const Vec3 way = slide.slip == Vec3{} ? Vec3{} : normalized(slide.slip);
    BodyIndex pusher = kWorld;
    double push = 0;
    for (const Points points : scene.loadedPairsOf(event.body)) {
        double along = 0;
        for (const ContactRecord& point : points) along += dot(forceOn(event.body, point), way);
        if (along <= push || otherThan(event.body, points[0]) == event.other) continue;
        push = along;
        pusher = otherThan(event.body, points[0]);
    }
    const double limit = slide.friction * slide.load;
    if (pusher != kWorld && push > 0.3 * limit) {
        event.cause = "pushed";
        event.explanation = fmt::format("It is pushed by {}, harder than friction can resist.", scene.name(pusher));
        event.evidence.push_back(fmt::format("{} pushes with {}", scene.name(pusher), figure(push, "N")));
        if (scene.model.bodies[pusher].kinematic) {
            event.explanation = fmt::format("It is pushed by {}, which is kinematic, so no friction can resist it.",
                                            scene.name(pusher));
            event.remedies.push_back(stop(scene, pusher));
            return;
        }
    } else if (scene.facts[event.body].linked) {
        event.cause = "driven";
        event.explanation =
            "Its joints drive it harder than friction can resist, as when a wheel spins or a foot slides.";
    } else {
        event.cause = "friction_limit";
        event.explanation = "A blow or a shift of the load asked for more friction than the contact has.";
    }
    const double needed = std::max(slide.friction, push / slide.load);
    if (needed > 0) event.remedies.push_back(raiseFriction(scene, event.body, {&event.other, 1}, 2 * needed));
}

}  // namespace

bool blameGrab(const Scrutiny& scene, Event& event) {
    for (const BodyIndex body : {event.body, event.other}) {
        const std::optional<Vec3> pull = scene.grabOn(body);
        if (!pull) continue;
        event.cause = "user_grab";
        event.explanation = fmt::format("You are pulling on {}.", scene.name(body));
        event.evidence.push_back(fmt::format("the grab pulls with {}", figure(norm(*pull), "N")));
        return true;
    }
    return false;
}

Event explainSlip(const Scrutiny& scene, const Finding& finding) {
    Event event = scene.eventOf(finding);
    const Slide slide = slideOf(finding);
    event.summary = fmt::format("{} slips on {}", scene.name(event.body), scene.name(event.other));
    if (slide.atLimit < 0.5 && slide.used < 0.95 * slide.friction * slide.load) {
        blameError(scene, slide, event);
    } else {
        if (!blameGrab(scene, event) && !blameGrip(scene, finding, event) && !blameSupport(scene, slide, event)) {
            blamePush(scene, slide, event);
        }
        if (event.cause != "solver_error") {
            event.evidence.push_back(fmt::format("at the friction limit on {}: {} × {}", scene.name(finding.other),
                                                 figure(slide.friction), figure(slide.load, "N")));
        }
    }
    event.evidence.push_back(
        fmt::format("it has slid {} in {}", figure(finding.amount, "m"),
                    figure(scene.model.dt * static_cast<double>(event.step - finding.began), "s")));
    return event;
}

}  // namespace jostle::diagnosis
