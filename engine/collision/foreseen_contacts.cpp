#include "engine/collision/foreseen_contacts.h"

#include <algorithm>

namespace jostle {
namespace {

/// One contact stands for another if their normals differ by less than this [rad], and their anchors by less than this
/// share of the body's radius.
constexpr double kSameAngle = 1e-3, kSamePlace = 0.01;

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

bool TrackedPair::slidesFar(const Contact& contact) const {
    const Vec3 shift = outset.travel[contact.b].shift - outset.travel[contact.a].shift;
    return ground.body->shape.type != ShapeType::Plane &&
           norm(cross(shift, cast<double>(contact.normal))) > outset.restMargin;
}

bool TrackedPair::isGhost(const Contact& contact) const {
    if (contact.gap < kFlush || (contact.gap < graze() && outset.bearsLoad(contact))) return false;
    // A near contact would take a body that only skims past off its parabola.
    if (flies() && !struck() && contact.gap < outset.restMargin && slidesFar(contact)) return true;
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
    const double tolerance = struck() ? sunk() + 2 * graze() : sunk() + kFlush;
    if (jointed && point.strikes ? contact.gap < -tolerance
                                 : isCrossed(contact, point.strikes ? point.time : horizon(), tolerance)) {
        return false;
    }
    // An overlap is only for a present contact to show.
    contact.gapOffset -= smaller(contact.gap, 0.0F);
    contact.gap = larger(contact.gap, 0.0F);
    contact.feature ^= kForeseenBit;
    return true;
}

void TrackedPair::merge(std::span<const Contact> present, std::span<const Foreseen> foreseen,
                        std::vector<Contact>& out) const {
    const std::size_t first = out.size();
    const auto kept = [&] { return std::span(out).subspan(first); };
    const auto standIn = [&](std::span<const Contact> among, const Contact& contact) -> const Contact* {
        const auto found = std::ranges::find_if(among, [&](const Contact& other) { return standsFor(other, contact); });
        return found == among.end() ? nullptr : &*found;
    };
    const auto addPresent = [&](const Contact& contact) {
        if (std::ranges::count(kept(), contact.feature, &Contact::feature) == 0) out.push_back(contact);
    };

    // The points of a blow come first, since a solver takes them four at a time.
    bool timed = false;
    Contact contact;
    for (const Foreseen& point : foreseen) {
        if (!point.strikes || !fit(point, contact)) continue;
        const Contact* same = standIn(present, contact);
        timed |= flies() && (same == nullptr || slidesFar(contact));
        if (same != nullptr) {
            addPresent(*same);
        } else if (standIn(kept(), contact) == nullptr) {
            out.push_back(contact);
        }
    }
    for (const Contact& one : present) {
        if (!isGhost(one)) addPresent(one);
    }
    for (const Foreseen& point : foreseen) {
        if (!point.strikes && fit(point, contact) && standIn(kept(), contact) == nullptr) out.push_back(contact);
    }
    makeFeaturesUnique(kept());
    for (Contact& one : kept()) one.timed = timed;
}

}  // namespace jostle
