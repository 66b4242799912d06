#include "engine/collision/contact_finder.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "engine/base/hot.h"
#include "engine/collision/forecast.h"
#include "engine/collision/lasting_points.h"
#include "engine/collision/narrow_phase.h"
#include "engine/collision/piece.h"

namespace jostle {
namespace {

/// How many bodies deep a blow is followed within one step.
constexpr int kKickRounds = 3;

/// A blow counts if it moves a body this many times as far as its contacts allow for.
constexpr double kKickFactor = 2;

/// A box rests while no point of it strays from its resting place by this share of its least half width, or of the
/// margin. The gaps of the points that it keeps are wrong only in the second order of that.
constexpr double kRestingShare = 1e-4, kRestingMarginShare = 0.01;

/// A resting place that no body is near.
constexpr Pose kNowhere{{HUGE_VAL, 0, 0}, {}};

/// Whether the body is still near `place`, and will stay so. If not, that becomes its pose, or nowhere if it is fast:
/// the points of a fast body are made for its path. Round shapes never rest, as their normals turn when they roll.
bool updateRest(const Body& body, const Pose& pose, const Travel& travel, double margin, Pose& place) {
    if (body.shape.type != ShapeType::Box && body.shape.type != ShapeType::Plane) return false;
    const double slack =
        body.moves() ? smaller(-kRestingShare * largestOf(-body.shape.halfExtents), kRestingMarginShare * margin) : 0;
    const double turn2 =
        4 * (square(pose.orientation.w - place.orientation.w) + squaredNorm(pose.orientation.v - place.orientation.v));
    const double arm = body.moves() ? travel.arm : 1;
    const bool slow = travel.distance + norm(travel.turn) * arm <= slack;
    if (slow && squaredNorm(pose.position - place.position) + turn2 * square(arm) <= square(slack) / 2) return true;
    place = slow ? pose : kNowhere;
    return false;
}

/// Appends the pair's old points with their present gaps.
JOSTLE_HOT void keepPoints(const Outset& outset, std::span<const Contact> old, std::vector<Contact>& out) {
    for (const Contact& before : old) {
        Contact& contact = out.emplace_back(before);
        const Pose &a = outset.poses[contact.a], &b = outset.poses[contact.b];
        const Vec3 apart = (b.position - a.position) +
                           (rotate(b.orientation, contact.anchorB) - rotate(a.orientation, contact.anchorA));
        contact.gap = static_cast<float>(dot(cast<double>(contact.normal), apart));
        contact.meanForce = {};
    }
}

/// What the pairs of one task share.
struct Scratch {
    Manifold manifold;
    std::pair<int, int> materials{-1, -1};  ///< Of the last pair. The next mostly has the same.
    Surface surface;
};

/// The manifold is in the frame of `first`, which is the pair's b if `swapped`.
void appendContacts(const Model& model, BodyPair pair, const Collider& first, const Collider& second, bool swapped,
                    Scratch& scratch, std::vector<Contact>& out) {
    const Body &a = model.bodies[pair.a], &b = model.bodies[pair.b];
    if (const std::pair materials{a.material, b.material}; std::exchange(scratch.materials, materials) != materials) {
        scratch.surface = model.surfaceOf(a.material, b.material);
    }
    const auto& [manifold, materials, surface] = scratch;
    const auto friction = static_cast<float>(surface.friction), restitution = static_cast<float>(surface.restitution);
    const Vec3 offset = first.position - second.position;
    const double sign = swapped ? -1 : 1;
    for (const ManifoldPoint& point : std::span(manifold.points, manifold.count)) {
        Contact& contact = out.emplace_back();
        contact.a = pair.a;
        contact.b = pair.b;
        (swapped ? contact.anchorB : contact.anchorA) = point.onB - point.distance * point.normal;
        (swapped ? contact.anchorA : contact.anchorB) =
            second.rotation.transposedTimes(first.rotation * point.onB + offset);
        if (a.framesDiffer) contact.anchorA = toWorld(a.frame, contact.anchorA);
        if (b.framesDiffer) contact.anchorB = toWorld(b.frame, contact.anchorB);
        contact.radiusA = swapped ? point.radiusB : point.radiusA;
        contact.radiusB = swapped ? point.radiusA : point.radiusB;
        contact.normal = cast<float>(first.rotation * (sign * point.normal));
        contact.gap = static_cast<float>(point.gap());
        contact.friction = friction;
        contact.restitution = restitution;
        contact.feature = point.feature;
    }
}

JOSTLE_HOT void collideConvexPair(const Outset& outset, BodyPair pair, std::span<const Contact> old, Scratch& scratch,
                                  std::vector<Contact>& out) {
    const bool swapped = !inCollisionOrder(outset.colliders[pair.a].shape, outset.colliders[pair.b].shape);
    const Collider &a = outset.colliders[swapped ? pair.b : pair.a], &b = outset.colliders[swapped ? pair.a : pair.b];
    Manifold& manifold = scratch.manifold;
    const bool leans = !collision::hasFormulas(a.shape) || !collision::hasFormulas(b.shape);
    collideShapes(a, b, outset.restMargin + mostClosing(outset.travel[pair.a], outset.travel[pair.b]), manifold,
                  leans ? outset.leanOf(old) : Vec3{});
    if (manifold.count == 0) return;
    appendContacts(outset.model, pair, a, b, swapped, scratch, out);
    if (!old.empty()) inheritForces(outset.model, old, std::span(out).last(manifold.count));
}

}  // namespace

void ContactFinder::collidePairs(const Outset& outset, std::span<const BodyPair> pairs, std::vector<Contact>& out) {
    // Pairs of many pieces take long, so that a few of them are already worth a task.
    const bool composites = std::ranges::any_of(colliders_, isComposite, &Collider::shape);
    collector_.collect(
        sizeOf(pairs), composites ? 32 : 512, out, [&](int begin, int end, std::vector<Contact>& contacts) {
            if (begin == end) return;
            Scratch scratch;
            const std::span<const Contact> previous = outset.previous;
            auto old = std::ranges::lower_bound(previous, pairs[begin], {}, pairOf);
            for (const BodyPair& pair : pairs.subspan(begin, end - begin)) {
                while (old != previous.end() && pairOf(*old) < pair) ++old;
                const auto oldBegin = old;
                while (old != previous.end() && pairOf(*old) == pair) ++old;
                if (outset.sleeps(pair)) {
                    contacts.insert(contacts.end(), oldBegin, old);
                } else if ((rests_[pair.a] & rests_[pair.b]) != 0) {
                    keepPoints(outset, {oldBegin, old}, contacts);
                } else if (composites &&
                           (isComposite(colliders_[pair.a].shape) || isComposite(colliders_[pair.b].shape))) {
                    outset.collidePiecewise(pair, {}, contacts);
                } else {
                    collideConvexPair(outset, pair, {oldBegin, old}, scratch, contacts);
                }
            }
        });
}

/// For bodies in a crowd, whose paths are not followed: removes the contacts that would stop those which are plainly
/// about to miss each other. A body that strikes something else in the same step keeps them, as its path is then
/// unknown. Returns the most that any pair must yield, if that is over the margin [m].
double ContactFinder::dropNearMisses(const Outset& outset, std::vector<Contact>& contacts) {
    closingCollector_.collect(sizeOf(contacts), 4096, closings_, [&](int begin, int end, std::vector<Closing>& out) {
        for (int i = begin; i < end; ++i) {
            const Contact& contact = contacts[i];
            const double depth = outset.overshoot(contact);
            if (depth <= kFlush) continue;
            const MovingPair pair{colliders_[contact.a], colliders_[contact.b], travel_[contact.a], travel_[contact.b],
                                  std::min(kGraze, depth / 2)};
            const bool misses = !outset.bearsLoad(contact) && pair.passBy(cast<double>(contact.normal));
            if (misses || (1 + contact.restitution) * depth > outset.restMargin) out.push_back({i, misses, depth});
        }
    });
    double deepest = 0;
    nearMisses_.clear();
    striking_.assign(colliders_.size(), 0);
    for (const auto& [i, misses, depth] : closings_) {
        const Contact& contact = contacts[i];
        deepest = larger(deepest, (1 + contact.restitution) * depth);
        if (outset.sleeps(pairOf(contact))) continue;
        if (misses) {
            const bool followed = !outlooks_.empty() && (outlooks_[contact.a].travels || outlooks_[contact.b].travels);
            if (!followed) nearMisses_.push_back(i);
        } else if (depth > outset.restMargin) {
            for (const BodyIndex body : {contact.a, contact.b}) {
                striking_[body] = static_cast<char>(outset.model.bodies[body].moves());
            }
        }
    }
    std::erase_if(nearMisses_, [&](int i) { return striking_[contacts[i].a] != 0 || striking_[contacts[i].b] != 0; });
    const auto at = [&](int k) { return k < sizeOf(nearMisses_) ? contacts.begin() + nearMisses_[k] : contacts.end(); };
    auto kept = at(0);
    for (int k = 0; k < sizeOf(nearMisses_); ++k) kept = std::copy(at(k) + 1, at(k + 1), kept);
    contacts.erase(kept, contacts.end());
    return deepest;
}

/// Its points are made for a path, so they must not be kept.
void ContactFinder::unsettle(BodyIndex body) {
    rests_[body] = 0;
    if (!restingPlaces_.empty()) restingPlaces_[body] = kNowhere;
}

/// Lengthens the travel of the bodies that a blow or a deep overlap will move much farther than they meant to go.
/// False if there are none.
bool ContactFinder::kickStruckBodies(const Outset& outset, std::span<const Contact> contacts) {
    bool any = false;
    const double least = kKickFactor * outset.restMargin;
    for (const Contact& contact : contacts) {
        const double toYield = (1 + contact.restitution) * outset.overshoot(contact);
        if (toYield <= least) continue;
        const auto kick = [&](BodyIndex body, BodyIndex other, const Vec3& direction) {
            const double mass = outset.model.bodies[body].mass, otherMass = outset.model.bodies[other].mass;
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
        unsettle(i);
        travel_[i].shift += kicks_[i];
        travel_[i].distance = norm(travel_[i].shift);
        reach_[i] = outset.restMargin / 2 + travel_[i].farthest();
    }
    return any;
}

/// Collides the kicked bodies again, and then those that they kick in turn.
void ContactFinder::followBlows(const Outset& outset, std::vector<Contact>& contacts, StageClock& clock) {
    const auto kicked = [&](BodyPair pair) { return kicks_[pair.a] != Vec3{} || kicks_[pair.b] != Vec3{}; };
    int round = 0;
    for (; round < kKickRounds && kickStruckBodies(outset, round == 0 ? contacts : kickedContacts_); ++round) {
        clock.lap(Stage::NarrowPhase);
        pairs_ = broadPhase_.update(outset.model, colliders_, reach_);
        kickedPairs_.clear();
        std::ranges::copy_if(pairs_, std::back_inserter(kickedPairs_), kicked);
        clock.lap(Stage::BroadPhase);
        collidePairs(outset, kickedPairs_, kickedContacts_);
        replaceContacts(kickedPairs_, kickedContacts_, contacts);
    }
    if (round > 0) seams_.mend(outset, pairs_, contacts);
}

void ContactFinder::find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities,
                         double margin, std::span<const Contact> previous, std::vector<Contact>& out, StageClock& clock,
                         std::span<const char> asleep, bool continuous, std::vector<Pose>* restingPlaces) {
    const double restMargin = continuous ? margin + norm(model.gravity) * model.dt * model.dt : margin;
    colliders_.resize(poses.size());
    travel_.resize(poses.size());
    reach_.resize(poses.size());
    rests_.resize(poses.size());
    if (restingPlaces != nullptr) restingPlaces->resize(poses.size(), kNowhere);
    restingPlaces_ = restingPlaces != nullptr ? std::span(*restingPlaces) : std::span<Pose>();
    forEach(sizeOf(poses), 2048, [&](int i) {
        const Body& body = model.bodies[i];
        colliders_[i] = makeCollider(body.shape, body.originPose(poses[i]));
        const Vec3 massCentre = body.framesDiffer ? toBody(body.frame, {}) : Vec3{};
        travel_[i] = travelOf(colliders_[i], massCentre, continuous ? velocities[i] : Twist{}, model.dt);
        reach_[i] = restMargin / 2 + travel_[i].farthest();
        rests_[i] = static_cast<char>(!restingPlaces_.empty() &&
                                      updateRest(body, poses[i], travel_[i], restMargin, restingPlaces_[i]));
    });
    pairs_ = broadPhase_.update(model, colliders_, reach_);
    clock.lap(Stage::BroadPhase);

    const Outset outset{model, poses, velocities, colliders_, travel_, asleep, previous, restMargin};
    collidePairs(outset, pairs_, out);
    seams_.mend(outset, pairs_, out);
    if (continuous) {
        if (!findTravellers(outset, pairs_, out, outlooks_)) outlooks_.clear();
        if (dropNearMisses(outset, out) > kKickFactor * restMargin) followBlows(outset, out, clock);
        if (!outlooks_.empty()) forecastContacts(outset, pairs_, outlooks_, out);
        for (BodyIndex i = 0; i < sizeOf(outlooks_); ++i) {
            if (outlooks_[i].travels) unsettle(i);
        }
    }
    continuePoints(model, previous, out);
    clock.lap(Stage::NarrowPhase);
}

}  // namespace jostle
