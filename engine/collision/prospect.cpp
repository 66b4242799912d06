#include "engine/collision/prospect.h"

#include <algorithm>
#include <cmath>

#include "engine/base/parallel.h"
#include "engine/collision/touches.h"

namespace jostle {
namespace {

constexpr int kNumbers = 251;  ///< A prime, so that all of a feature's bits count.

/// A point whose feature has changed is the same one within this share of the smaller body's radius.
constexpr double kNearShare = 0.25;

/// A force is handed on only if the normal has turned by less than the angle with this cosine, 37 degrees.
constexpr float kSameDirection = 0.8F;

JOSTLE_PORTABLE bool sameDirection(const Contact& a, const Contact& b) {
    return dot(a.normal, b.normal) > kSameDirection;
}

/// The new point nearest to an old one, on the body over which a contact can wander least.
JOSTLE_PORTABLE Contact& nearestTo(std::span<const Body> bodies, const Contact& before, std::span<Contact> fresh) {
    const Shape &a = bodies[before.a].shape, &b = bodies[before.b].shape;
    const auto extent = [](const Shape& shape) { return shape.isSolid() ? squaredNorm(shape.halfExtents) : HUGE_VAL; };
    const auto anchor = extent(a) < extent(b) ? &Contact::anchorA : &Contact::anchorB;
    // A body meets many pieces from many sides, and a ball does so with one anchor.
    const double turnWeight =
        isComposite(a) || isComposite(b) ? smaller(extent(a) + square(a.radius), extent(b) + square(b.radius)) : 0;
    int nearest = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < sizeOf(fresh); ++i) {
        // Two points can share one anchor. The gap tells them apart.
        const double apart2 = squaredNorm(fresh[i].*anchor - before.*anchor) +
                              1e-3 * square(fresh[i].gap - before.gap) +
                              turnWeight * squaredNorm(fresh[i].normal - before.normal);
        nearest += static_cast<int>(apart2 < least) * (i - nearest);
        least = smaller(apart2, least);
    }
    return fresh[nearest];
}

/// Their number, if none has it.
JOSTLE_PORTABLE int placeOfFeature(std::span<const Contact> contacts, std::uint32_t feature) {
    int place = 0;
    while (place < sizeOf(contacts) && contacts[place].feature != feature) ++place;
    return place;
}

}  // namespace

JOSTLE_OUT_OF_LINE Vec3 Prospect::leanOf(std::span<const Contact> old) const {
    Vec3f sum;
    for (const Contact& contact : old) sum += contact.force;
    return sum == Vec3f{} ? gravity : cast<double>(sum);
}

JOSTLE_OUT_OF_LINE Contact Prospect::contactOf(GroundedPair pair, const Touch& touch, const Surface& surface) const {
    const Touch inOrder = pair.ground < pair.body ? touch : touch.swapped();
    Contact contact;
    contact.a = std::min(pair.ground, pair.body);
    contact.b = std::max(pair.ground, pair.body);
    contact.anchorA = toBody(poses[contact.a], inOrder.coreA);
    contact.anchorB = toBody(poses[contact.b], inOrder.coreB);
    contact.radiusA = inOrder.radiusA;
    contact.radiusB = inOrder.radiusB;
    contact.normal = cast<float>(inOrder.normal);
    contact.gap = static_cast<float>(touch.gap);
    contact.friction = static_cast<float>(surface.friction);
    contact.restitution = static_cast<float>(surface.restitution);
    contact.feature = touch.feature;
    return contact;
}

JOSTLE_OUT_OF_LINE TouchQuery Prospect::touchQueryOf(GroundedPair sides, std::span<const Contact> old,
                                                     const Footings* elsewhere) const {
    const Collider &ground = colliders[sides.ground], &body = colliders[sides.body];
    const Travel &a = travel[sides.ground], &b = travel[sides.body];
    const double most = isComposite(ground.shape) || isComposite(body.shape) ? lookAhead(a, b) : HUGE_VAL;
    const double turning = a.byTurning + b.byTurning;
    const Vec3 shift = b.shift - a.shift;
    // The room is for a body that is stopped or turned aside within the step.
    const Corridor corridor{norm(shift) > most ? most * normalized(shift) : shift,
                            restMargin + turning + std::min({larger(a.distance, b.distance), a.radius, b.radius})};
    const double margin = restMargin + smaller(mostClosing(a, b), most + turning);
    return {ground, body, margin, corridor, leanOf(old), elsewhere};
}

JOSTLE_OUT_OF_LINE void makeFeaturesUnique(std::span<Contact> contacts) {
    for (std::size_t i = 1; i < contacts.size(); ++i) {
        while (placeOfFeature(contacts.first(i), contacts[i].feature) < static_cast<int>(i)) {
            contacts[i].feature += 1U << kFeatureBits;
        }
    }
}

JOSTLE_OUT_OF_LINE void inheritForces(std::span<const Body> bodies, std::span<const Contact> old,
                                      std::span<Contact> fresh) {
    if (fresh.empty()) return;
    for (std::size_t i = 0; i < old.size(); ++i) {
        const Contact& before = old[i];
        if (before.force == Vec3f{}) continue;
        int heir = smaller(static_cast<int>(i), sizeOf(fresh) - 1);
        if (fresh.size() > 1 && fresh[heir].feature != before.feature) heir = placeOfFeature(fresh, before.feature);
        const bool found = heir < sizeOf(fresh) && sameDirection(fresh[heir], before);
        Contact& after = found ? fresh[heir] : nearestTo(bodies, before, fresh);
        if (sameDirection(after, before)) after.force += before.force;
    }
}

JOSTLE_OUT_OF_LINE void matchPoints(std::span<const Body> bodies, std::span<const Contact> old,
                                    std::span<Contact> fresh) {
    old = old.first(smaller<std::size_t>(old.size(), kNumbers));
    fresh = fresh.first(smaller<std::size_t>(fresh.size(), kNumbers));
    bool taken[kNumbers]{}, matched[kNumbers]{};  // By number, and by place in `fresh`.
    const auto match = [&](const Contact& before, int place) {
        fresh[place].point = before.point;
        fresh[place].age = before.age;
        taken[before.point] = true;
        matched[place] = true;
    };
    for (const Contact& before : old) {
        const int place = placeOfFeature(fresh, before.feature);
        if (place < sizeOf(fresh) && !matched[place]) match(before, place);
    }

    const auto radiusOf = [&](BodyIndex body) {
        const Shape& shape = bodies[body].shape;
        return shape.isSolid() ? norm(shape.halfExtents) + shape.radius : HUGE_VAL;
    };
    for (const Contact& before : old) {
        if (taken[before.point]) continue;
        const double radiusA = radiusOf(before.a), radiusB = radiusOf(before.b), radius = std::min(radiusA, radiusB);
        const auto anchor = radiusA < radiusB ? &Contact::anchorA : &Contact::anchorB;
        int nearest = -1;
        double least = square(kNearShare);
        for (int place = 0; place < sizeOf(fresh); ++place) {
            // A ball meets everything with one anchor, so a turn of the normal counts too.
            const double apart2 = squaredNorm(fresh[place].*anchor - before.*anchor) / square(radius) +
                                  square(kNearShare) * squaredNorm(fresh[place].normal - before.normal);
            if (matched[place] || !(apart2 < least)) continue;
            nearest = place;
            least = apart2;
        }
        if (nearest >= 0) match(before, nearest);
    }

    for (int place = 0; place < sizeOf(fresh); ++place) {
        if (matched[place]) continue;
        std::uint32_t number = fresh[place].feature % kNumbers;
        while (taken[number]) number = (number + 1) % kNumbers;
        taken[number] = true;
        fresh[place].point = static_cast<std::uint8_t>(number);
        fresh[place].age = 0;
    }
}

}  // namespace jostle
