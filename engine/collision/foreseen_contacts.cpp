#include "engine/collision/foreseen_contacts.h"

#include <algorithm>

#include "engine/math/spin.h"

namespace jostle {
namespace {

/// One contact stands for another if their normals differ by less than this [rad], and their anchors by less than this
/// share of the body's radius.
constexpr double kSameAngle = 1e-3, kSamePlace = 0.01;

/// Where a blow has no contact of its own, those within this angle [rad] of its normal take it.
constexpr double kRoughAngle = 0.05;

/// A slide of this share of the smaller body's radius in a step is far.
constexpr double kFarShare = 0.15;

/// Tells a foreseen contact's feature from that of a present one.
constexpr std::uint32_t kForeseenBit = 1U << 31U;

}  // namespace

/// By how much the gap grows until `time`, as the solver will reckon it.
double TrackedPair::openingBy(const Contact& contact, double time) const {
    const auto moved = [&](BodyIndex i, const Vec3& anchor) {
        return pointVelocity((i == sides.body ? body : ground).movedBy(time),
                             rotate(outset.poses[i].orientation, anchor));
    };
    return dot(cast<double>(contact.normal), moved(contact.b, contact.anchorB) - moved(contact.a, contact.anchorA));
}

bool TrackedPair::isCrossed(const Contact& contact, double until, double tolerance) const {
    const auto crossedAt = [&](double time) { return contact.gap + openingBy(contact, time) < -tolerance; };
    const auto crossedAtStartOf = [&](const Leg& leg) { return leg.start < until && crossedAt(leg.start); };
    return crossedAt(until) || std::ranges::any_of(ground.legs, crossedAtStartOf) ||
           std::ranges::any_of(body.legs, crossedAtStartOf);
}

/// Whether the bodies could slide off each other before the contact had stopped them, or turn away from it.
bool TrackedPair::slidesFar(const Contact& contact) const {
    const Travel &a = outset.travel[sides.ground], &b = outset.travel[sides.body];
    const bool endless = ground.body->shape.type == ShapeType::Plane;
    const double slide = endless ? 0 : norm(cross(b.shift - a.shift, cast<double>(contact.normal)));
    return slide + a.byTurning + b.byTurning > kFarShare * smaller(a.radius, b.radius);
}

bool TrackedPair::isGhost(const Contact& contact) const {
    if (contact.gap < kFlush || (contact.gap < graze() && outset.bearsLoad(contact))) return false;
    // A near contact would take a body that only skims past off its parabola.
    const double fall = norm(outset.model.gravity) * square(outset.model.dt);
    if (flies() && !struck() && contact.gap < fall && ground.body->shape.type != ShapeType::Plane) return true;
    return isCrossed(contact, horizon(), struck() ? sunk() + 2 * graze() : kFlush);
}

bool TrackedPair::standsFor(const Contact& one, const Contact& other) const {
    const auto near = [&](BodyIndex i, const Vec3& p, const Vec3& q) {
        return outset.model.bodies[i].isStatic() || norm(p - q) < kSamePlace * outset.travel[i].radius;
    };
    return norm(one.normal - other.normal) < kSameAngle && std::fabs(one.gap - other.gap) < graze() &&
           near(one.a, one.anchorA, other.anchorA) && near(one.b, one.anchorB, other.anchorB);
}

/// A solver moves each anchor along a straight line. So the anchors get the arms that they will have at the point's
/// time, and the gap that such lines close by then.
Contact TrackedPair::withArmsOfImpact(const Foreseen& point) const {
    Touch touch = point.touch;
    touch.coreA += outset.poses[sides.ground].position - point.ofGround.position;
    touch.coreB += outset.poses[sides.body].position - point.ofBody.position;
    Contact contact = outset.contactOf(sides, touch);
    contact.gap = 0;
    const double gap = point.touch.gap - openingBy(contact, point.time);
    contact.gap = static_cast<float>(gap);
    contact.gapOffset =
        static_cast<float>(gap - (dot(touch.normal, touch.coreB - touch.coreA) - touch.radiusA - touch.radiusB));
    return contact;
}

/// Jointed bodies take substeps, in which anchors do follow their arcs. Those need the very points that will meet.
Contact TrackedPair::withPointsOfImpact(const Foreseen& point) const {
    Touch touch = point.touch;
    touch.coreA = toWorld(outset.poses[sides.ground], toBody(point.ofGround, touch.coreA));
    touch.coreB = toWorld(outset.poses[sides.body], toBody(point.ofBody, touch.coreB));
    touch.gap = dot(touch.normal, touch.coreB - touch.coreA) - touch.radiusA - touch.radiusB;
    return outset.contactOf(sides, touch);
}

/// False if the contact's plane is in the way of the bodies. That of a blow counts only until then.
bool TrackedPair::fit(const Foreseen& point, Contact& contact) const {
    const bool jointed = bodyOutlook.jointed || (groundOutlook.jointed && ground.body->moves());
    contact = jointed ? withPointsOfImpact(point) : withArmsOfImpact(point);
    const double tolerance = sunk() + 2 * graze();
    if (jointed && point.strikes ? contact.gap < -tolerance
                                 : isCrossed(contact, point.strikes ? point.time : horizon(), tolerance)) {
        return false;
    }
    contact.feature ^= kForeseenBit;
    return true;
}

/// Whether a contact that takes no part in a blow would be struck instead, or soon after. However slightly a fast body
/// crosses such a plane, it gets the whole blow from it.
bool TrackedPair::misleads(const Contact& contact, std::span<const Foreseen> foreseen) const {
    bool forestalls = false, sameWay = false;
    for (const Foreseen& point : foreseen) {
        if (!point.strikes) continue;
        const Vec3 normal = sides.ground == contact.a ? point.touch.normal : -point.touch.normal;
        sameWay |= norm(normal - cast<double>(contact.normal)) < kSameAngle;
        forestalls |= contact.gap + openingBy(contact, point.time) < 0;
    }
    if (sameWay || contact.gap < graze() || !struck()) return false;
    return forestalls || (flies() && slidesFar(contact) && isCrossed(contact, horizon(), kFlush));
}

/// Such as a finger and what it holds. The solver turns their contacts with them, and a second set from later in the
/// step would fight the first.
bool TrackedPair::turnsAsOne(std::span<const Contact> present) const {
    const Vec3 &a = outset.velocities[sides.ground].angular, &b = outset.velocities[sides.body].angular;
    return (bodyOutlook.jointed || groundOutlook.jointed) && !struck() && spinAlike(a, b) &&
           std::ranges::any_of(present, [&](const Contact& contact) { return outset.bearsLoad(contact); });
}

void TrackedPair::merge(std::span<const Contact> present, std::span<const Foreseen> foreseen,
                        std::vector<Contact>& out) const {
    if (turnsAsOne(present)) {
        out.insert(out.end(), present.begin(), present.end());
        return;
    }
    const std::size_t first = out.size();
    const auto kept = [&] { return std::span(out).subspan(first); };
    const auto keep = [&](const Contact& contact) {
        if (std::ranges::count(kept(), contact.feature, &Contact::feature) == 0) out.push_back(contact);
    };
    for (const Contact& contact : present) {
        if (!isGhost(contact) && !misleads(contact, foreseen)) keep(contact);
    }
    bool timed = false;
    for (const Foreseen& point : foreseen) {
        Contact contact;
        const bool fits = fit(point, contact);
        const auto isSame = [&](const Contact& other) { return standsFor(other, contact); };
        const auto same = std::ranges::find_if(present, isSame);
        timed |= point.strikes && fits && flies() && slidesFar(contact);
        if (!fits || contact.gap <= kFlush) {
            // The surface is there, but a plane from later in the step cannot show it. The present ones must.
            if (!point.strikes && point.time < horizon()) continue;
            for (const Contact& other : present) {
                if (norm(other.normal - contact.normal) < (point.strikes ? kRoughAngle : kSameAngle)) keep(other);
            }
        } else if (point.strikes && same != present.end()) {
            keep(*same);
        } else if (std::ranges::none_of(kept(), isSame) && (point.strikes || !misleads(contact, foreseen))) {
            out.push_back(contact);
        }
    }
    makeFeaturesUnique(kept());
    for (const Contact& contact : present) {
        if (contact.gap >= outset.restMargin || std::ranges::count(kept(), contact.feature, &Contact::feature) > 0)
            continue;
        inheritForces(outset.bodies, {&contact, 1}, kept());
    }
    for (Contact& contact : kept()) contact.timed = timed;
}

}  // namespace jostle
