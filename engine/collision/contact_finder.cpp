#include "engine/collision/contact_finder.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "engine/collision/narrow_phase.h"

namespace jostle {
namespace {

/// How many bodies deep a blow is followed within one step.
constexpr int kKickRounds = 3;

/// A blow counts if it moves a body this many times as far as its contacts allow for.
constexpr double kKickFactor = 2;

/// Bodies whose paths overlap by up to this much [m] may pass each other, as a box passes the seam in a tiled floor.
constexpr double kGraze = 1e-4;

/// A force is handed on only if the normal has turned by less than the angle with this cosine, 37 degrees.
constexpr float kSameDirection = 0.8F;

BodyPair pairOf(const Contact& contact) { return {contact.a, contact.b}; }

/// The manifold is in the frame of `first`, which is the pair's b if `swapped`.
void appendContacts(const Model& model, BodyPair pair, const Collider& first, const Collider& second, bool swapped,
                    const Manifold& manifold, std::vector<Contact>& out) {
    const Body &a = model.bodies[pair.a], &b = model.bodies[pair.b];
    const Surface surface = model.surfaceOf(a.material, b.material);
    const auto friction = static_cast<float>(surface.friction), restitution = static_cast<float>(surface.restitution);
    const Vec3 offset = first.position - second.position;
    const double radii = a.shape.radius + b.shape.radius, sign = swapped ? -1 : 1;
    for (const ManifoldPoint& point : std::span(manifold.points, manifold.count)) {
        Contact& contact = out.emplace_back();
        contact.a = pair.a;
        contact.b = pair.b;
        (swapped ? contact.anchorB : contact.anchorA) = point.onB - point.distance * point.normal;
        (swapped ? contact.anchorA : contact.anchorB) =
            second.rotation.transposedTimes(first.rotation * point.onB + offset);
        if (a.framesDiffer) contact.anchorA = toWorld(a.frame, contact.anchorA);
        if (b.framesDiffer) contact.anchorB = toWorld(b.frame, contact.anchorB);
        contact.radiusA = a.shape.radius;
        contact.radiusB = b.shape.radius;
        contact.normal = cast<float>(first.rotation * (sign * point.normal));
        contact.gap = static_cast<float>(point.distance - radii);
        contact.friction = friction;
        contact.restitution = restitution;
    }
}

/// How deep the contact would be after the step if the bodies flew on [m].
double overshoot(const Contact& contact, std::span<const Travel> travel) {
    return dot(cast<double>(contact.normal), travel[contact.a].shift - travel[contact.b].shift) - contact.gap;
}

/// Whether the contact's force would move its bodies by more than a graze within a step.
bool bearsLoad(const Model& model, const Contact& contact) {
    const auto moves = [&](const Body& body) {
        return body.moves() && squaredNorm(contact.force) * square(square(model.dt)) > square(kGraze * body.mass);
    };
    return moves(model.bodies[contact.a]) || moves(model.bodies[contact.b]);
}

/// Gives each old force to the nearest new point, so that the pair keeps its load when its points change.
void inheritForces(const Model& model, std::span<const Contact> old, std::span<Contact> fresh) {
    const auto handOn = [](const Contact& before, Contact& after) {
        if (dot(after.normal, before.normal) > kSameDirection) after.force += before.force;
    };
    if (fresh.size() == 1) {
        for (const Contact& before : old) handOn(before, fresh[0]);
        return;
    }
    // Anchors are compared on the body over which the contact can wander least.
    const auto extent = [&](BodyIndex i) {
        const Shape& shape = model.bodies[i].shape;
        return shape.type == ShapeType::Plane ? HUGE_VAL : squaredNorm(shape.halfExtents);
    };
    const auto anchor = extent(fresh[0].a) < extent(fresh[0].b) ? &Contact::anchorA : &Contact::anchorB;
    for (const Contact& before : old) {
        int nearest = 0;
        double least = HUGE_VAL;
        for (int i = 0; i < sizeOf(fresh); ++i) {
            // Two points can share one anchor. The gap tells them apart.
            const double apart2 =
                squaredNorm(fresh[i].*anchor - before.*anchor) + 1e-3 * square(fresh[i].gap - before.gap);
            nearest += static_cast<int>(apart2 < least) * (i - nearest);
            least = smaller(apart2, least);
        }
        handOn(before, fresh[nearest]);
    }
}

}  // namespace

bool ContactFinder::sleeps(const Model& model, BodyPair pair) const {
    const auto still = [&](BodyIndex i) { return asleep_[i] != 0 || model.bodies[i].isStatic(); };
    return !asleep_.empty() && still(pair.a) && still(pair.b);
}

void ContactFinder::collidePairs(const Model& model, std::span<const BodyPair> pairs, std::span<const Contact> previous,
                                 std::vector<Contact>& out) {
    collector_.collect(sizeOf(pairs), 512, out, [&](int begin, int end, std::vector<Contact>& contacts) {
        if (begin == end) return;
        Manifold manifold;
        auto old = std::ranges::lower_bound(previous, pairs[begin], {}, pairOf);
        for (const BodyPair& pair : pairs.subspan(begin, end - begin)) {
            while (old != previous.end() && pairOf(*old) < pair) ++old;
            const auto oldBegin = old;
            while (old != previous.end() && pairOf(*old) == pair) ++old;
            if (sleeps(model, pair)) {
                contacts.insert(contacts.end(), oldBegin, old);
                continue;
            }
            const bool swapped = !inCollisionOrder(colliders_[pair.a].shape, colliders_[pair.b].shape);
            const Collider &a = colliders_[swapped ? pair.b : pair.a], &b = colliders_[swapped ? pair.a : pair.b];
            collideShapes(a, b, restMargin_ + mostClosing(travel_[pair.a], travel_[pair.b]), manifold);
            if (manifold.count == 0) continue;
            const std::size_t first = contacts.size();
            appendContacts(model, pair, a, b, swapped, manifold, contacts);
            inheritForces(model, {oldBegin, old}, std::span(contacts).subspan(first));
        }
    });
}

/// Removes the contacts that would stop bodies which are about to miss each other. A body that strikes something else
/// in the same step keeps them, as its path is then unknown. Returns the most that any pair must yield [m].
double ContactFinder::dropNearMisses(const Model& model, std::vector<Contact>& contacts) {
    double deepest = 0;
    nearMisses_.clear();
    striking_.assign(model.bodies.size(), 0);
    for (int i = 0; i < sizeOf(contacts); ++i) {
        const Contact& contact = contacts[i];
        const double depth = overshoot(contact, travel_);
        deepest = larger(deepest, (1 + contact.restitution) * depth);
        if (depth <= kFlush || sleeps(model, pairOf(contact))) continue;
        const MovingPair pair{colliders_[contact.a], colliders_[contact.b], travel_[contact.a], travel_[contact.b],
                              std::min(kGraze, depth / 2)};
        if (!bearsLoad(model, contact) && pair.passBy(cast<double>(contact.normal))) {
            nearMisses_.push_back(i);
        } else if (depth > restMargin_) {
            for (const BodyIndex body : {contact.a, contact.b}) {
                striking_[body] = static_cast<char>(model.bodies[body].moves());
            }
        }
    }
    std::erase_if(nearMisses_, [&](int i) { return striking_[contacts[i].a] != 0 || striking_[contacts[i].b] != 0; });
    for (const int i : nearMisses_) contacts[i].a = kWorld;
    if (!nearMisses_.empty()) std::erase_if(contacts, [](const Contact& contact) { return contact.a == kWorld; });
    return deepest;
}

/// Lengthens the travel of the bodies that a blow or a deep overlap will move much farther than they meant to go.
/// False if there are none.
bool ContactFinder::kickStruckBodies(const Model& model, std::span<const Contact> contacts) {
    bool any = false;
    const double least = kKickFactor * restMargin_;
    for (const Contact& contact : contacts) {
        const double toYield = (1 + contact.restitution) * overshoot(contact, travel_);
        if (toYield <= least) continue;
        const auto kick = [&](BodyIndex body, BodyIndex other, const Vec3& direction) {
            const double mass = model.bodies[body].mass, otherMass = model.bodies[other].mass;
            const double length = otherMass == 0 ? toYield : toYield * otherMass / (mass + otherMass);
            const Vec3 shift = length * direction;
            if (mass == 0 || norm(travel_[body].shift + shift) <= least + kKickFactor * travel_[body].distance) return;
            if (!std::exchange(any, true)) kicks_.assign(travel_.size(), {});
            if (square(length) > squaredNorm(kicks_[body])) kicks_[body] = shift;
        };
        kick(contact.a, contact.b, -cast<double>(contact.normal));
        kick(contact.b, contact.a, cast<double>(contact.normal));
    }
    for (int i = 0; any && i < sizeOf(kicks_); ++i) {
        if (kicks_[i] == Vec3{}) continue;
        travel_[i].shift += kicks_[i];
        travel_[i].distance = norm(travel_[i].shift);
        reach_[i] = restMargin_ / 2 + travel_[i].farthest();
    }
    return any;
}

/// Collides the kicked bodies again, and then those that they kick in turn.
void ContactFinder::followBlows(const Model& model, std::span<const Contact> previous, std::vector<Contact>& contacts,
                                StageClock& clock) {
    const auto kicked = [&](BodyPair pair) { return kicks_[pair.a] != Vec3{} || kicks_[pair.b] != Vec3{}; };
    for (int round = 0; round < kKickRounds && kickStruckBodies(model, round == 0 ? contacts : kickedContacts_);
         ++round) {
        clock.lap(Stage::NarrowPhase);
        kickedPairs_.clear();
        std::ranges::copy_if(broadPhase_.update(model, colliders_, reach_), std::back_inserter(kickedPairs_), kicked);
        clock.lap(Stage::BroadPhase);
        collidePairs(model, kickedPairs_, previous, kickedContacts_);

        std::erase_if(contacts, [&](const Contact& contact) { return kicked(pairOf(contact)); });
        merged_.clear();
        std::ranges::merge(contacts, kickedContacts_, std::back_inserter(merged_), {}, pairOf, pairOf);
        contacts.swap(merged_);
    }
}

void ContactFinder::find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities,
                         double margin, std::span<const Contact> previous, std::vector<Contact>& out, StageClock& clock,
                         std::span<const char> asleep) {
    asleep_ = asleep;
    restMargin_ = margin + norm(model.gravity) * model.dt * model.dt;
    colliders_.resize(poses.size());
    travel_.resize(poses.size());
    reach_.resize(poses.size());
    forEach(sizeOf(poses), 2048, [&](int i) {
        const Body& body = model.bodies[i];
        colliders_[i] = makeCollider(body.shape, body.originPose(poses[i]));
        const Vec3 massCentre = body.framesDiffer ? toBody(body.frame, {}) : Vec3{};
        travel_[i] = travelOf(colliders_[i], massCentre, velocities[i], model.dt);
        reach_[i] = restMargin_ / 2 + travel_[i].farthest();
    });
    const std::span<const BodyPair> pairs = broadPhase_.update(model, colliders_, reach_);
    clock.lap(Stage::BroadPhase);
    collidePairs(model, pairs, previous, out);
    if (dropNearMisses(model, out) > kKickFactor * restMargin_) followBlows(model, previous, out, clock);
    clock.lap(Stage::NarrowPhase);
}

}  // namespace jostle
