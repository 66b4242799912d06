#include "engine/diagnosis/scrutiny.h"

#include <algorithm>

#include "engine/collision/piece.h"
#include "engine/crowd/crowd.h"

namespace jostle::diagnosis {
namespace {

/// An overlap is deep from this share of a body's half width, or of its radius if that is more.
constexpr double kDeepShare = 0.1, kDeepShareOfRadius = 0.01;

constexpr double kForkLead = 0.25;  ///< [s]

}  // namespace

std::vector<BodyFacts> factsOf(const Model& model) {
    std::vector<BodyFacts> all(model.bodies.size());
    for (BodyIndex i = 0; i < std::ssize(all); ++i) {
        const Body& body = model.bodies[i];
        const double half = halfWidthOf(body.shape), radius = boundingRadius(body.shape);
        BodyFacts& facts = all[i];
        facts.halfWidth = static_cast<float>(half);
        facts.arm = static_cast<float>(radius - body.shape.radius + norm(body.frame.position));
        facts.linked = body.kinematic;
        facts.person = model.crowd && model.crowd->personOf(i) >= 0;
        if (!body.moves() || model.info[i].carrier) continue;
        facts.size = static_cast<float>(std::max(half, radius / 4));
        facts.deep = static_cast<float>(std::max(kDeepShare * half, kDeepShareOfRadius * radius));
    }
    for (const Joint& joint : model.joints) {
        for (const BodyIndex body : {joint.a, joint.b}) {
            if (body == kWorld || joint.removed || !model.bodies[body].moves()) continue;
            all[body].linked = true;
            all[body].inTree |= joint.reduced;
        }
    }
    return all;
}

std::string Scrutiny::name(BodyIndex body) const {
    if (body == kWorld) return "the world";
    return model.info[body].name.empty() ? "body " + std::to_string(body) : model.info[body].name;
}

const IslandReport* Scrutiny::islandOf(BodyIndex body) const {
    const int island = frame.solve.islandAt(body);
    return island < 0 ? nullptr : &frame.solve.islands[island];
}

Vec3 Scrutiny::velocityBefore(BodyIndex body, const Vec3& point) const {
    return body == kWorld ? Vec3{} : pointVelocity(frame.velocitiesBefore[body], point - frame.before[body].position);
}

Vec3 Scrutiny::velocityAfter(BodyIndex body, const Vec3& point) const {
    return body == kWorld ? Vec3{} : pointVelocity(frame.velocities[body], point - frame.before[body].position);
}

std::vector<Points> Scrutiny::loadedPairsOf(BodyIndex body) const {
    std::vector<Points> pairs;
    forPairs(frame.contacts, [&](Points points) {
        if (points[0].a != body && points[0].b != body) return;
        if (std::ranges::any_of(points, [](const ContactRecord& point) { return loadOf(point) > 0; })) {
            pairs.push_back(points);
        }
    });
    return pairs;
}

Vec3 Scrutiny::jointForceOn(BodyIndex body) const {
    Vec3 sum;
    for (std::size_t i = 0; i < model.joints.size(); ++i) {
        if (model.joints[i].b == body) sum += frame.joints[i].force;
        if (model.joints[i].a == body) sum -= frame.joints[i].force;
    }
    return sum;
}

std::optional<Vec3> Scrutiny::grabOn(BodyIndex body) const {
    if (frame.report.userWork == 0 || !moves(body)) return std::nullopt;
    const Vec3 acceleration = (frame.velocities[body].linear - frame.velocitiesBefore[body].linear) / model.dt;
    Vec3 rest = mass(body) * (acceleration - model.gravity) - jointForceOn(body);
    for (const Points points : loadedPairsOf(body)) {
        for (const ContactRecord& point : points) rest -= forceOn(body, point);
    }
    const double noise = 0.02 * mass(body) * (norm(model.gravity) + norm(acceleration));
    return norm(rest) > noise ? std::optional(rest) : std::nullopt;
}

Event Scrutiny::eventOf(const Finding& finding) const {
    Event event{.kind = finding.kind,
                .step = frame.step,
                .time = frame.time,
                .forkStep = std::max(changedAt, finding.began - static_cast<std::int64_t>(kForkLead / model.dt) - 1),
                .body = finding.body,
                .other = finding.other,
                .joint = finding.joint};
    if (finding.points.empty()) return event;
    event.contact = keyOf(finding.kind == EventKind::SlipOnset
                              ? *std::ranges::max_element(finding.points, {}, loadOf)
                              : *std::ranges::min_element(finding.points, {}, &ContactRecord::gap));
    return event;
}

}  // namespace jostle::diagnosis
