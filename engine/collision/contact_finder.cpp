#include "engine/collision/contact_finder.h"

#include <algorithm>
#include <cmath>

#include "engine/collision/narrow_phase.h"

namespace jostle {
namespace {

BodyPair pairOf(const Contact& contact) { return {contact.a, contact.b}; }

void appendContacts(const Model& model, std::span<const Collider> colliders, BodyPair pair, double margin,
                    Manifold& manifold, std::vector<Contact>& out) {
    const bool inOrder = inCollisionOrder(colliders[pair.a].shape, colliders[pair.b].shape);
    const Collider &first = colliders[inOrder ? pair.a : pair.b], &second = colliders[inOrder ? pair.b : pair.a];
    collideShapes(first, second, margin, manifold);
    if (manifold.count == 0) return;

    const Material& materialA = model.materials[model.bodies[pair.a].material];
    const Material& materialB = model.materials[model.bodies[pair.b].material];
    Contact contact;
    contact.a = pair.a;
    contact.b = pair.b;
    contact.radiusA = colliders[pair.a].shape.radius;
    contact.radiusB = colliders[pair.b].shape.radius;
    contact.friction = static_cast<float>(std::sqrt(materialA.friction * materialB.friction));
    contact.restitution = static_cast<float>(std::max(materialA.restitution, materialB.restitution));
    for (const ManifoldPoint& point : std::span(manifold.points, manifold.count)) {
        (inOrder ? contact.anchorA : contact.anchorB) = point.onB - point.distance * point.normal;
        (inOrder ? contact.anchorB : contact.anchorA) =
            second.rotation.transposedTimes(first.rotation * point.onB + (first.position - second.position));
        contact.normal = cast<float>(first.rotation * (inOrder ? point.normal : -point.normal));
        contact.gap = static_cast<float>(point.distance - contact.radiusA - contact.radiusB);
        out.push_back(contact);
    }
}

/// Gives each old force to the nearest new point, so that the pair keeps its load when its points change.
void inheritForces(const Model& model, std::span<const Contact> old, std::span<Contact> fresh) {
    // Anchors are compared on the body over which the contact can wander least.
    const auto extent = [&](BodyIndex i) {
        const Shape& shape = model.bodies[i].shape;
        return shape.type == ShapeType::Plane ? HUGE_VAL : squaredNorm(shape.halfExtents);
    };
    const auto anchor = extent(fresh[0].a) < extent(fresh[0].b) ? &Contact::anchorA : &Contact::anchorB;
    for (const Contact& before : old) {
        if (before.force == Vec3f{}) continue;
        const auto nearest = std::ranges::min_element(
            fresh, {}, [&](const Contact& contact) { return squaredNorm(contact.*anchor - before.*anchor); });
        if (dot(nearest->normal, before.normal) > 0.8F) nearest->force += before.force;
    }
}

}  // namespace

void ContactFinder::find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities,
                         double margin, std::span<const Contact> previous, std::vector<Contact>& out,
                         StageClock& clock) {
    const double restMargin = margin + norm(model.gravity) * model.dt * model.dt;
    colliders_.resize(poses.size());
    travel_.resize(poses.size());
    reach_.resize(poses.size());
    forEach(sizeOf(poses), 2048, [&](int i) {
        const Shape& shape = model.bodies[i].shape;
        colliders_[i] = makeCollider(shape, poses[i]);
        const Vec3 shift = model.dt * velocities[i].linear;
        const double angle = std::min(model.dt * norm(velocities[i].angular), 2.0);  // No chord exceeds two radii.
        travel_[i] = {shift, norm(shift), angle * norm(shape.halfExtents)};
        reach_[i] = restMargin / 2 + travel_[i].distance + travel_[i].byTurning;
    });
    const std::span<const BodyPair> pairs = broadPhase_.update(model, colliders_, reach_);
    clock.lap(Stage::BroadPhase);

    collector_.collect(sizeOf(pairs), 512, out, [&](int begin, int end, std::vector<Contact>& contacts) {
        if (begin == end) return;
        Manifold manifold;
        auto old = std::ranges::lower_bound(previous, pairs[begin], {}, pairOf);
        for (const BodyPair& pair : pairs.subspan(begin, end - begin)) {
            // Either body may be stopped within the step, so bodies that move together count too.
            const Travel &a = travel_[pair.a], &b = travel_[pair.b];
            const double closing = std::max({a.distance, b.distance, norm(b.shift - a.shift)});
            const std::size_t first = contacts.size();
            appendContacts(model, colliders_, pair, restMargin + closing + a.byTurning + b.byTurning, manifold,
                           contacts);
            if (contacts.size() == first) continue;

            while (old != previous.end() && pairOf(*old) < pair) ++old;
            const auto oldBegin = old;
            while (old != previous.end() && pairOf(*old) == pair) ++old;
            inheritForces(model, {oldBegin, old}, std::span(contacts).subspan(first));
        }
    });
    clock.lap(Stage::NarrowPhase);
}

}  // namespace jostle
