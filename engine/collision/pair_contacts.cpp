#include "engine/collision/pair_contacts.h"

#include <algorithm>
#include <cmath>

#include "engine/collision/touches.h"

namespace jostle {
namespace {

/// A force is handed on only if the normal has turned by less than the angle with this cosine, 37 degrees.
constexpr float kSameDirection = 0.8F;

bool sameDirection(const Contact& a, const Contact& b) { return dot(a.normal, b.normal) > kSameDirection; }

/// The new point nearest to an old one, on the body over which a contact can wander least.
Contact& nearestTo(const Model& model, const Contact& before, std::span<Contact> fresh) {
    const Shape &a = model.bodies[before.a].shape, &b = model.bodies[before.b].shape;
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

}  // namespace

Vec3 Outset::leanOf(std::span<const Contact> old) const {
    Vec3f sum;
    for (const Contact& contact : old) sum += contact.force;
    return sum == Vec3f{} ? model.gravity : cast<double>(sum);
}

Contact Outset::contactOf(GroundedPair pair, const Touch& touch) const {
    const Touch ordered = pair.ground < pair.body ? touch : touch.swapped();
    Contact contact;
    contact.a = std::min(pair.ground, pair.body);
    contact.b = std::max(pair.ground, pair.body);
    contact.anchorA = toBody(poses[contact.a], ordered.coreA);
    contact.anchorB = toBody(poses[contact.b], ordered.coreB);
    contact.radiusA = ordered.radiusA;
    contact.radiusB = ordered.radiusB;
    contact.normal = cast<float>(ordered.normal);
    contact.gap = static_cast<float>(touch.gap);
    const Surface surface = model.surfaceOf(model.bodies[contact.a].material, model.bodies[contact.b].material);
    contact.friction = static_cast<float>(surface.friction);
    contact.restitution = static_cast<float>(surface.restitution);
    contact.feature = touch.feature;
    return contact;
}

bool Outset::collidePiecewise(BodyPair pair, std::span<const Footing> elsewhere, std::vector<Contact>& out) const {
    const GroundedPair sides(model, pair);
    const Collider &ground = colliders[sides.ground], &body = colliders[sides.body];
    const Travel &a = travel[sides.ground], &b = travel[sides.body];
    const double most = isComposite(ground.shape) || isComposite(body.shape) ? lookAhead(a, b) : HUGE_VAL;
    const double turning = a.byTurning + b.byTurning;
    const Vec3 shift = b.shift - a.shift;
    // The room is for a body that is stopped or turned aside within the step.
    const Corridor corridor{norm(shift) > most ? most * normalized(shift) : shift,
                            restMargin + turning + std::min({larger(a.distance, b.distance), a.radius, b.radius})};
    const double margin = restMargin + smaller(mostClosing(a, b), most + turning);
    const std::span<const Contact> old = contactsOf(previous, pair);

    thread_local std::vector<Touch> touches;
    const bool mended = findTouches({ground, body, margin, corridor, leanOf(old), elsewhere}, touches);
    for (const Touch& touch : touches) out.push_back(contactOf(sides, touch));
    const std::span<Contact> fresh = std::span(out).last(touches.size());
    makeFeaturesUnique(fresh);
    inheritForces(model, old, fresh);
    return mended;
}

std::span<const Contact> contactsOf(std::span<const Contact> contacts, BodyPair pair) {
    const auto run = std::ranges::equal_range(contacts, pair, {}, pairOf);
    return {run.begin(), run.end()};
}

void replaceContacts(std::span<const BodyPair> pairs, std::span<const Contact> fresh, std::vector<Contact>& contacts) {
    if (pairs.empty()) return;
    auto next = pairs.begin();
    std::erase_if(contacts, [&](const Contact& contact) {
        while (next != pairs.end() && *next < pairOf(contact)) ++next;
        return next != pairs.end() && *next == pairOf(contact);
    });
    // A merge from the back needs no second list.
    std::size_t kept = contacts.size(), added = fresh.size();
    contacts.resize(kept + added);
    while (added > 0) {
        Contact& place = contacts[kept + added - 1];
        place = kept > 0 && pairOf(contacts[kept - 1]) > pairOf(fresh[added - 1]) ? contacts[--kept] : fresh[--added];
    }
}

void makeFeaturesUnique(std::span<Contact> contacts) {
    for (std::size_t i = 1; i < contacts.size(); ++i) {
        while (std::ranges::count(contacts.first(i), contacts[i].feature, &Contact::feature) > 0) {
            contacts[i].feature += 1U << kFeatureBits;
        }
    }
}

void inheritForces(const Model& model, std::span<const Contact> old, std::span<Contact> fresh) {
    if (fresh.empty()) return;
    for (std::size_t i = 0; i < old.size(); ++i) {
        const Contact& before = old[i];
        if (before.force == Vec3f{}) continue;
        auto heir = fresh.begin() + static_cast<std::ptrdiff_t>(std::min(i, fresh.size() - 1));
        if (fresh.size() > 1 && heir->feature != before.feature) {
            heir = std::ranges::find(fresh, before.feature, &Contact::feature);
        }
        Contact& after = heir != fresh.end() && sameDirection(*heir, before) ? *heir : nearestTo(model, before, fresh);
        if (sameDirection(after, before)) after.force += before.force;
    }
}

}  // namespace jostle
