#include "engine/collision/contact_finder.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "engine/base/hot.h"
#include "engine/collision/convex_meeting.h"
#include "engine/collision/forecast.h"
#include "engine/collision/lasting_points.h"
#include "engine/collision/piece.h"

namespace jostle {
namespace {

/// How many bodies deep a blow is followed within one step.
constexpr int kKickRounds = 3;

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

JOSTLE_HOT void collideConvexPair(const Outset& outset, BodyPair pair, std::span<const Contact> old, Scratch& scratch,
                                  std::vector<Contact>& out) {
    const ConvexMeeting meeting(outset, pair, old, scratch.manifold);
    if (meeting.count() == 0) return;
    const std::pair materials{outset.bodies[pair.a].material, outset.bodies[pair.b].material};
    if (std::exchange(scratch.materials, materials) != materials) {
        scratch.surface = outset.model.surfaceOf(materials.first, materials.second);
    }
    for (int i = 0; i < meeting.count(); ++i) meeting.describe(i, scratch.surface, out.emplace_back());
    if (!old.empty()) inheritForces(outset.bodies, old, std::span(out).last(meeting.count()));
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
                    outset.collidePiecewise(pair, nullptr, contacts);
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
            const bool misses = outset.misses(contact, depth);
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
    for (const Contact& contact : contacts) {
        for (const BodyIndex body : {contact.a, contact.b}) {
            const Vec3 shift = outset.kickOn(body, contact);
            if (shift == Vec3{}) continue;
            if (!std::exchange(any, true)) kicks_.assign(travel_.size(), {});
            if (squaredNorm(shift) > squaredNorm(kicks_[body])) kicks_[body] = shift;
        }
    }
    for (int i = 0; any && i < sizeOf(kicks_); ++i) {
        if (kicks_[i] == Vec3{}) continue;
        unsettle(i);
        kick(travel_[i], kicks_[i]);
        reach_[i] = outset.reachOf(i);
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
    const double restMargin = restMarginOf(margin, model.gravity, model.dt, continuous);
    colliders_.resize(poses.size());
    travel_.resize(poses.size());
    reach_.resize(poses.size());
    rests_.resize(poses.size());
    if (restingPlaces != nullptr) restingPlaces->resize(poses.size(), kNowhere);
    restingPlaces_ = restingPlaces != nullptr ? std::span(*restingPlaces) : std::span<Pose>();
    const Outset outset{{model.bodies, poses, colliders_, travel_, restMargin, model.dt, model.gravity},
                        model,
                        velocities,
                        asleep,
                        previous};
    forEach(sizeOf(poses), 2048, [&](int i) {
        const Body& body = model.bodies[i];
        colliders_[i] = makeCollider(body.shape, body.originPose(poses[i]));
        travel_[i] = travelOf(body, colliders_[i], continuous ? velocities[i] : Twist{}, model.dt);
        reach_[i] = outset.reachOf(i);
        rests_[i] = static_cast<char>(!restingPlaces_.empty() &&
                                      updateRest(body, poses[i], travel_[i], restMargin, restingPlaces_[i]));
    });
    pairs_ = broadPhase_.update(model, colliders_, reach_);
    clock.lap(Stage::BroadPhase);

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
