#include "engine/collision/forecast.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/collision/foreseen_contacts.h"
#include "engine/collision/touches.h"
#include "engine/learn/bounces.h"

namespace jostle {
namespace {

/// A body is followed through 24 bounces, or through 4 blows after which it does not bounce: those lead to rolling and
/// sliding, which only a solver can tell.
constexpr int kMostEffort = 24, kEffortOfDeadBlow = 6;

/// A pair that overlaps by more than this share of its half width is left to its present contacts.
constexpr double kDeepShare = 0.25;

/// Points this many grazes apart are at one corner.
constexpr double kOneCorner = 30;

/// What a thread's forecasts reuse.
struct Scratch {
    Buckets pairsByBody;
    Collector<Contact> collector;
    std::vector<BodyPair> changed;
    std::vector<Contact> fresh;
};

class Forecast {
public:
    Forecast(const Outset& outset, std::span<const BodyPair> pairs, std::span<Outlook> outlooks,
             std::span<const Contact> contacts, Buckets& pairsByBody)
        : outset_(outset), pairs_(pairs), outlooks_(outlooks), contacts_(contacts), pairsByBody_(pairsByBody) {
        pairsByBody_.fill(sizeOf(outlooks), [&](auto add) {
            for (int i = 0; i < sizeOf(pairs); ++i) {
                add(pairs[i].a, i);
                add(pairs[i].b, i);
            }
        });
    }

    void followTravellers() {
        for (BodyIndex body = 0; body < sizeOf(outlooks_); ++body) {
            if (outlooks_[body].travels) watchPairsOf(body);
        }
        const PooledVector<Watch*> all = watched();
        forEach(sizeOf(all), 16, [&](int i) { all[i]->next = nextHit(*all[i], 0); });
        for (const Watch* watch : all) {
            if (watch->next < HUGE_VAL) coming_.emplace(watch->next, watch->index);
        }
        while (!coming_.empty()) strike(watches_.at(coming_.begin()->second));
    }

    void collect(Scratch& scratch) {
        scratch.changed.clear();
        const PooledVector<Watch*> all = watched();
        for (const Watch* watch : all) scratch.changed.push_back(pairs_[watch->index]);
        scratch.collector.collect(sizeOf(all), 16, scratch.fresh, [&](int begin, int end, std::vector<Contact>& out) {
            for (int i = begin; i < end; ++i) settle(*all[i], out);
        });
    }

private:
    /// A pair with a traveller in it.
    struct Watch {
        int index;  ///< In `pairs_`.
        TrackedPair pair;
        std::span<const Contact> present;
        double deepest;          ///< An overlap beyond this is not looked for [m].
        double next = HUGE_VAL;  ///< The time of its next hit.
        PooledVector<Foreseen> foreseen{};
    };

    [[nodiscard]] bool mayTravel(BodyIndex body) const {
        return outlooks_[body].travels || (!outlooks_[body].crowded && outset_.model.bodies[body].moves());
    }

    PooledVector<Watch*> watched() {
        PooledVector<Watch*> all;
        all.reserve(watches_.size());
        for (auto& [index, watch] : watches_) all.push_back(&watch);
        return all;
    }

    Track& trackOf(BodyIndex i) {
        const auto [place, added] = tracks_.try_emplace(i);
        if (!added) return place->second;
        const Body& body = outset_.model.bodies[i];
        const Outlook& outlook = outlooks_[i];
        const bool falls = body.moves() && !outlook.held && (outset_.asleep.empty() || outset_.asleep[i] == 0);
        const Leg leg{0, outset_.poses[i], outset_.velocities[i], falls ? outset_.model.gravity : Vec3{},
                      body.moves() && outlook.jointed && !outlook.linked};
        return place->second = {&body, {leg}, outset_.model.dt, body.moves() ? outlook.sunk : 0};
    }

    void watchPairsOf(BodyIndex traveller) {
        for (const int index : pairsByBody_[traveller]) {
            if (watches_.contains(index)) continue;
            const GroundedPair sides(outset_.bodies, pairs_[index]);
            const TrackedPair pair{outset_,
                                   sides,
                                   trackOf(sides.ground),
                                   trackOf(sides.body),
                                   outlooks_[sides.ground],
                                   outlooks_[sides.body]};
            const std::span<const Contact> present = contactsOf(contacts_, pairs_[index]);
            const double deepest =
                kDeepShare * (halfWidthOf(pair.ground.body->shape) + halfWidthOf(pair.body.body->shape));
            if (std::ranges::any_of(present, [&](const Contact& contact) { return contact.gap < -deepest; })) continue;
            watches_.emplace(index, Watch{index, pair, present, deepest});
        }
    }

    static double nextHit(const Watch& watch, double now) {
        const TrackedPair& pair = watch.pair;
        const double depth = smaller(pair.sunk() + pair.graze(), 2 * watch.deepest);
        const auto hit = findFirstHit({pair.ground.mover(), pair.body.mover(), now, pair.horizon(), depth,
                                       pair.graze() / 4, pair.sunk() < pair.graze() / 2});
        return hit ? hit->time : HUGE_VAL;
    }

    void reschedule(Watch& watch, double now) {
        coming_.erase({watch.next, watch.index});
        watch.next = nextHit(watch, now);
        if (watch.next < HUGE_VAL) coming_.emplace(watch.next, watch.index);
    }

    /// Where the body stands on other ground than the pair's, at `time`; null if nowhere. It lasts until the thread's
    /// next call.
    [[nodiscard]] const Footings* footingsBeside(const TrackedPair& pair, double time) const {
        if (pair.ground.body->moves() || pair.ground.body->shape.type == ShapeType::Plane) return nullptr;
        thread_local Footings footings;
        footings = {};
        const Collider body = pair.body.mover().colliderAt(time);
        thread_local std::vector<Touch> touches;
        for (const int index : pairsByBody_[pair.sides.body]) {
            const auto other = watches_.find(index);
            if (other == watches_.end()) continue;
            const Track& ground = other->second.pair.ground;
            if (&ground == &pair.ground || ground.body->moves()) continue;
            findTouches({ground.mover().colliderAt(time), body, outset_.restMargin, {{}, outset_.restMargin}}, touches);
            for (const Touch& touch : touches) {
                footings.add({touch.normal, touch.onA(), touch.gap}, pair.graze());
            }
        }
        return footings.all().empty() ? nullptr : &footings;
    }

    /// Notes the pair's points at `time`, and returns those that touch.
    PooledVector<Touch> lookAt(Watch& watch, double time, double margin) const {
        const TrackedPair& pair = watch.pair;
        const Mover ground = pair.ground.mover(), body = pair.body.mover();
        thread_local std::vector<Touch> touches;
        findTouches({ground.colliderAt(time),
                     body.colliderAt(time),
                     margin,
                     {{}, margin},
                     outset_.leanOf(watch.present),
                     footingsBeside(pair, time)},
                    touches);
        const double least = touches.empty() ? 0 : std::ranges::min(touches, {}, &Touch::gap).gap;
        const double striking = clamped(least + pair.graze() / 16, 0.0, pair.graze());
        const auto apart = [&](const Touch& touch) { return time != watch.next || touch.gap > striking; };
        PooledVector<Touch> touching;
        std::ranges::remove_copy_if(touches, std::back_inserter(touching), apart);
        for (const Touch& touch : touches) {
            // A corner that strikes is also near the other faces that meet there, which must not share the blow.
            const auto shadows = [&](const Touch& other) {
                return norm(other.onA() - touch.onA()) < kOneCorner * pair.graze() &&
                       norm(other.normal - touch.normal) > kFlush;
            };
            if (apart(touch) && std::ranges::any_of(touching, shadows)) continue;
            watch.foreseen.push_back({touch, time, !apart(touch), ground.leg.poseAt(time), body.leg.poseAt(time)});
        }
        return touching;
    }

    void strike(Watch& watch) {
        const double time = watch.next;
        const GroundedPair sides = watch.pair.sides;
        const Travel &a = outset_.travel[sides.ground], &b = outset_.travel[sides.body];
        const double rest = (1 - time / outset_.model.dt) * mostClosing(a, b);
        const PooledVector<Touch> touches =
            lookAt(watch, time, outset_.restMargin + std::min({rest, a.radius, b.radius}));
        Track &ground = trackOf(sides.ground), &body = trackOf(sides.body);
        Surface surface = outset_.model.surfaceOf(ground.body->material, body.body->material);
        const auto law = lawBetween(outset_.model, ground.body->material, body.body->material);
        if (law && !touches.empty()) {
            const Vec3 closing = ground.legs.back().velocityAt(time).linear - body.legs.back().velocityAt(time).linear;
            surface.restitution =
                law->at(std::abs(dot(closing, touches[0].normal)), ground.body->mass, body.body->mass);
        }
        const bool apart = !touches.empty() && std::ranges::min(touches, {}, &Touch::gap).gap > 0;
        const double sunk = watch.pair.sunk() + (apart ? 0 : watch.pair.graze());
        dealBlow(ground, body, time, touches, surface);

        for (const BodyIndex i : {sides.ground, sides.body}) {
            Track& track = trackOf(i);
            if (!track.body->moves()) continue;
            track.sunk = sunk;
            track.effort += surface.restitution > 0 && !outlooks_[i].held ? 1 : kEffortOfDeadBlow;
            if (track.effort >= kMostEffort || outlooks_[i].jointed) track.horizon = time;
            if (mayTravel(i) && !std::exchange(outlooks_[i].travels, true)) watchPairsOf(i);
        }
        for (Watch* other : watchesOf(sides)) reschedule(*other, time);
    }

    /// Those whose paths a blow between the two has changed.
    PooledVector<Watch*> watchesOf(GroundedPair sides) {
        PooledVector<Watch*> found;
        for (const BodyIndex body : {sides.ground, sides.body}) {
            if (!outset_.model.bodies[body].moves()) continue;
            for (const int index : pairsByBody_[body]) {
                if (const auto watch = watches_.find(index); watch != watches_.end()) found.push_back(&watch->second);
            }
        }
        return found;
    }

    void settle(Watch& watch, std::vector<Contact>& out) const {
        const TrackedPair& pair = watch.pair;
        // Only a flight is foreseen exactly. Any other path gets contacts where it ends, in place of its ghosts.
        if ((!pair.flies() || pair.struck()) && pair.horizon() == outset_.model.dt &&
            std::ranges::any_of(watch.present, [&](const Contact& contact) { return pair.isGhost(contact); })) {
            lookAt(watch, outset_.model.dt, outset_.restMargin);
        }
        pair.merge(watch.present, watch.foreseen, out);
    }

    const Outset& outset_;
    std::span<const BodyPair> pairs_;
    std::span<Outlook> outlooks_;
    std::span<const Contact> contacts_;
    Buckets& pairsByBody_;
    PooledMap<BodyIndex, Track> tracks_;
    PooledMap<int, Watch> watches_;
    PooledSet<std::pair<double, int>> coming_;  ///< Hits, by time.
};

}  // namespace

void forecastContacts(const Outset& outset, std::span<const BodyPair> pairs, std::span<Outlook> outlooks,
                      std::vector<Contact>& contacts) {
    thread_local Scratch scratch;
    Forecast forecast(outset, pairs, outlooks, contacts, scratch.pairsByBody);
    forecast.followTravellers();
    forecast.collect(scratch);
    replaceContacts(scratch.changed, scratch.fresh, contacts);
}

}  // namespace jostle
